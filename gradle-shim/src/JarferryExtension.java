package jarferry;

import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;

/** The {@code jarferry { }} block: defaults for every {@link JarferryPack} task of a project. */
public interface JarferryExtension {
    /** The binary. Unset, it is {@code $JARFERRY}, or else the {@code jarferry} on the PATH. */
    Property<String> getExecutable();

    /** Unset, it is the nearest jarferry.ini from the project's folder up to the root's. */
    RegularFileProperty getConfig();

    /** A profile of the settings file. */
    Property<String> getProfile();

    /** Unset, it is that of the application plugin, the settings file or the jar's manifest. */
    Property<String> getMainClass();

    /** Spark's folder or tarball. */
    Property<String> getSparkHome();

    /** Overrides of the settings file, by SECTION.KEY. */
    MapProperty<String, String> getSettings();
}
