package jarferry;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ArtifactCollection;
import org.gradle.api.file.RegularFile;
import org.gradle.api.plugins.JavaApplication;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.bundling.Jar;

/** Adds the {@code jarferry} task to a JVM project and makes {@code assemble} run it. */
public class JarferryPlugin implements Plugin<Project> {
    private static final String NAME = "jarferry";

    /** The variables that decide which binary runs, and which Spark and JDK it finds. */
    private static final String[] VARIABLES = {
        "JARFERRY", "PATH", "JAVA_HOME", "SPARK_HOME", "SPARK_CONF_DIR", "SPARK_DIST_CLASSPATH",
    };

    @Override
    public void apply(Project project) {
        JarferryExtension extension = project.getExtensions().create(NAME, JarferryExtension.class);
        ProviderFactory providers = project.getProviders();
        extension.getExecutable().convention(providers.gradleProperty("jarferry.executable"));
        extension.getProfile().convention(providers.gradleProperty("jarferry.profile"));
        project.getPluginManager().withPlugin("application", plugin -> extension.getMainClass()
                .convention(project.getExtensions().getByType(JavaApplication.class).getMainClass()));

        project.getPluginManager().withPlugin("java", plugin -> {
            Provider<RegularFile> jar = plainJar(project);
            project.getTasks().withType(JarferryPack.class).configureEach(task -> {
                task.getApplicationJar().convention(jar);
                takeOptions(task, extension);
                takeSurroundings(task, project);
                takeJars(task, project);
            });
            project.getTasks().register(NAME, JarferryPack.class);
            project.getTasks().named("assemble").configure(
                    assemble -> assemble.dependsOn(project.getTasks().withType(JarferryPack.class)));
        });
    }

    /** Builds with Shadow often switch the jar task off, or let the fat jar overwrite its output. */
    private static Provider<RegularFile> plainJar(Project project) {
        TaskContainer tasks = project.getTasks();
        TaskProvider<Jar> jar = tasks.named("jar", Jar.class);
        TaskProvider<Jar> copy = tasks.register(NAME + "Jar", Jar.class, task -> {
            task.with(jar.get());
            task.getManifest().from(jar.get().getManifest());
            task.setDuplicatesStrategy(jar.get().getDuplicatesStrategy());
            task.getArchiveFileName().set(jar.get().getArchiveFileName());
            task.getDestinationDirectory().set(project.getLayout().getBuildDirectory().dir("tmp/plain-jar"));
        });
        return project.provider(() -> jar.get().getEnabled() && !tasks.getNames().contains("shadowJar"))
                .flatMap(isUsable -> (isUsable ? jar : copy).flatMap(Jar::getArchiveFile));
    }

    private static void takeOptions(JarferryPack task, JarferryExtension extension) {
        task.setGroup("build");
        task.setDescription("Packs the job for Spark: a thin jar, an archive and its settings.");
        task.getExecutable().convention(extension.getExecutable());
        task.getConfig().convention(extension.getConfig());
        task.getProfile().convention(extension.getProfile());
        task.getMainClass().convention(extension.getMainClass());
        task.getSparkHome().convention(extension.getSparkHome());
        task.getSettings().putAll(extension.getSettings());
    }

    private static void takeSurroundings(JarferryPack task, Project project) {
        task.getOutputDirectory().convention(project.getLayout().getBuildDirectory().dir(task.getName()));
        task.getStateDirectory().convention(project.getLayout().getBuildDirectory().dir("tmp/" + task.getName()));
        for (String name : VARIABLES) {
            task.getEnvironment().put(name, project.getProviders().environmentVariable(name).orElse(""));
        }
        List<File> candidates = new ArrayList<>();
        for (Project at = project; at != null; at = at.getParent()) {
            candidates.add(new File(at.getProjectDir(), "jarferry.ini"));
        }
        task.getConfigCandidates().from(candidates);
    }

    private static void takeJars(JarferryPack task, Project project) {
        task.getCoordinates().convention(project.provider(() -> Artifact.coordinates(
                project.getGroup().toString(), project.getName(), project.getVersion().toString())));

        ArtifactCollection runtime = artifacts(project, "runtimeClasspath");
        ArtifactCollection compile = artifacts(project, "compileClasspath");
        task.getRuntimeArtifacts().set(runtime.getResolvedArtifacts().map(new Artifact.Describer()));
        task.getCompileArtifacts().set(compile.getResolvedArtifacts().map(new Artifact.Describer()));
        task.getArtifactFiles().from(runtime.getArtifactFiles(), compile.getArtifactFiles());
    }

    private static ArtifactCollection artifacts(Project project, String configuration) {
        return project.getConfigurations().getByName(configuration).getIncoming().getArtifacts();
    }
}
