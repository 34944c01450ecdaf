package jarferry;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.Transformer;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.ResolvedArtifactResult;
import org.gradle.api.capabilities.Capability;

/** One file of a class path as plain values, which the configuration cache can store. */
final class Artifact {
    final String path;
    /** GROUP:NAME:VERSION, or null for a plain file. */
    String coordinates;
    String classifier;
    boolean isModule;
    /** The same on the compile and the runtime class path, though version or variant may differ. */
    String identity;

    Artifact(File file) {
        path = file.getAbsolutePath();
        identity = path;
    }

    static String coordinates(String group, String name, String version) {
        boolean hasVersion = version != null && !version.equals(Project.DEFAULT_VERSION);
        return group + ":" + name + ":" + (hasVersion ? version : "");
    }

    private static Artifact of(ResolvedArtifactResult result) {
        Artifact artifact = new Artifact(result.getFile());
        ComponentIdentifier component = result.getId().getComponentIdentifier();
        if (component instanceof ModuleComponentIdentifier) {
            ModuleComponentIdentifier module = (ModuleComponentIdentifier) component;
            artifact.coordinates = coordinates(module.getGroup(), module.getModule(), module.getVersion());
            artifact.classifier = classifier(result.getFile(), module.getModule() + "-" + module.getVersion() + "-");
            artifact.identity = module.getModuleIdentifier() + ":" + artifact.classifier;
        } else if (component instanceof ProjectComponentIdentifier) {
            artifact.isModule = true;
            artifact.identity = component.getDisplayName();
            // A project's first capability is its own group, name and version.
            List<Capability> capabilities = result.getVariant().getCapabilities();
            if (!capabilities.isEmpty()) {
                Capability own = capabilities.get(0);
                artifact.coordinates = coordinates(own.getGroup(), own.getName(), own.getVersion());
            }
        }
        return artifact;
    }

    /** Gradle's public interface gives the classifier only as a part of the file name. */
    private static String classifier(File file, String stem) {
        String name = file.getName();
        int end = name.lastIndexOf('.');
        return name.startsWith(stem) && end > stem.length() ? name.substring(stem.length(), end) : null;
    }

    /** A class, since the configuration cache of Gradle 7 cannot store a lambda. */
    static final class Describer implements Transformer<List<Artifact>, Set<ResolvedArtifactResult>> {
        @Override
        public List<Artifact> transform(Set<ResolvedArtifactResult> results) {
            List<Artifact> artifacts = new ArrayList<>();
            for (ResolvedArtifactResult result : results) {
                artifacts.add(of(result));
            }
            return artifacts;
        }
    }
}
