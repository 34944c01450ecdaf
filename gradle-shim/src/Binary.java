package jarferry;

import java.io.File;
import java.util.Map;
import org.gradle.api.GradleException;

/** Finds the jarferry binary: by the setting, then JARFERRY, then the PATH. */
final class Binary {
    private Binary() {
    }

    static File find(String setting, Map<String, String> environment, File projectDirectory) {
        String variable = environment.get("JARFERRY");
        String name = "jarferry";
        String trail = "The setting jarferry.executable and the variable JARFERRY are not set.";
        if (setting != null) {
            name = setting;
            trail = "The setting jarferry.executable is '" + setting + "'.";
        } else if (!variable.isEmpty()) {
            name = variable;
            trail = "The setting jarferry.executable is not set. JARFERRY is '" + variable + "'.";
        }

        String[] folders = name.contains("/") ? new String[] {""} : environment.get("PATH").split(":");
        StringBuilder tried = new StringBuilder();
        for (String folder : folders) {
            File candidate = projectDirectory.toPath().resolve(folder).resolve(name).toFile();
            if (candidate.isFile() && candidate.canExecute()) {
                return candidate;
            }
            tried.append("\n  ").append(candidate).append(candidate.exists() ? " (not a program)" : "");
        }
        throw new GradleException("Cannot find the jarferry binary. " + trail + " Looked for:" + tried
                + "\nInstall jarferry on the PATH, or name it in JARFERRY or with -Pjarferry.executable=FILE.");
    }
}
