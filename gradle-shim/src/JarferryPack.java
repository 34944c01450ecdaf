package jarferry;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFile;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.process.ExecOperations;
import org.gradle.work.DisableCachingByDefault;

/** Describes the build and runs {@code jarferry pack}. {@link JarferryExtension} explains the options. */
@DisableCachingByDefault(because = "Storing the archive takes longer than making it")
public abstract class JarferryPack extends DefaultTask {
    public JarferryPack() {
        getOutputs().upToDateWhen(new StampsAreUnchanged());
    }

    @Internal("Tracked through getBinary")
    public abstract Property<String> getExecutable();

    @InputFile
    @Optional
    @PathSensitive(PathSensitivity.ABSOLUTE)
    public abstract RegularFileProperty getConfig();

    @Input
    @Optional
    public abstract Property<String> getProfile();

    @Internal("Tracked through getBuildDescription")
    public abstract Property<String> getMainClass();

    @Internal("Tracked through getBuildDescription and Stamps")
    public abstract Property<String> getSparkHome();

    @Input
    public abstract MapProperty<String, String> getSettings();

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    public abstract RegularFileProperty getApplicationJar();

    @OutputDirectory
    public abstract DirectoryProperty getOutputDirectory();

    @Internal
    protected abstract DirectoryProperty getStateDirectory();

    @InputFiles
    @PathSensitive(PathSensitivity.ABSOLUTE)
    protected abstract ConfigurableFileCollection getConfigCandidates();

    @InputFiles
    @PathSensitive(PathSensitivity.ABSOLUTE)
    protected abstract ConfigurableFileCollection getArtifactFiles();

    @Internal
    protected abstract ListProperty<Artifact> getRuntimeArtifacts();

    @Internal
    protected abstract ListProperty<Artifact> getCompileArtifacts();

    @Internal
    protected abstract Property<String> getCoordinates();

    @Input
    protected abstract MapProperty<String, String> getEnvironment();

    @Inject
    protected abstract ExecOperations getExecOperations();

    @Inject
    protected abstract ProjectLayout getLayout();

    @InputFile
    @PathSensitive(PathSensitivity.NONE)
    protected File getBinary() {
        return Binary.find(getExecutable().getOrNull(), getEnvironment().get(), projectDirectory());
    }

    @Input
    protected String getBuildDescription() {
        Artifact application = new Artifact(getApplicationJar().get().getAsFile());
        application.coordinates = getCoordinates().get();
        String spark = getSparkHome().getOrNull();
        return new Description(application, getRuntimeArtifacts().get(), getCompileArtifacts().get())
                .with("main_class", getMainClass().getOrNull())
                .with("spark_home", spark == null ? null : projectDirectory().toPath().resolve(spark).toString())
                .toString();
    }

    @TaskAction
    protected void pack() throws IOException {
        File description = getStateDirectory().file("build.json").get().getAsFile();
        Files.createDirectories(description.toPath().getParent());
        Files.write(description.toPath(), getBuildDescription().getBytes(StandardCharsets.UTF_8));

        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = getExecOperations().exec(spec -> {
            spec.commandLine(command(description));
            spec.environment(getEnvironment().get());
            spec.getEnvironment().values().removeIf(""::equals);
            spec.setStandardOutput(output);
            spec.setErrorOutput(errors);
            spec.setIgnoreExitValue(true);
        }).getExitValue();

        String report = (output.toString("UTF-8") + errors.toString("UTF-8")).trim();
        if (status != 0) {
            throw new GradleException("jarferry ended with exit code " + status + ":\n" + report);
        }
        getLogger().lifecycle("{}", report);
        stamps().save();
    }

    private List<String> command(File description) {
        List<String> command = new ArrayList<>(Arrays.asList(getBinary().getPath(), "pack",
                "--build=" + description, "--out=" + getOutputDirectory().get().getAsFile(),
                "--list-inputs=" + stamps().inputList));
        File config = getConfig().getAsFile().getOrElse(
                getConfigCandidates().getFiles().stream().filter(File::exists).findFirst().orElse(null));
        if (config != null) {
            command.add("--config=" + config);
        }
        if (getProfile().isPresent()) {
            command.add("--profile=" + getProfile().get());
        }
        getSettings().get().forEach((key, value) -> command.add("--set=" + key + "=" + value));
        return command;
    }

    private File projectDirectory() {
        return getLayout().getProjectDirectory().getAsFile();
    }

    private Stamps stamps() {
        return new Stamps(getStateDirectory().get().getAsFile());
    }

    /** A class, since the configuration cache of Gradle 7 cannot store a lambda. */
    private static final class StampsAreUnchanged implements Spec<Task> {
        @Override
        public boolean isSatisfiedBy(Task task) {
            return ((JarferryPack) task).stamps().areUnchanged();
        }
    }
}
