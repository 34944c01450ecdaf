package jarferry;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.TreeMap;

/**
 * Notices changes to Spark and to the files that the settings name. Only jarferry knows where these
 * are, so they cannot be declared before it has run.
 */
final class Stamps {
    /** Written by {@code jarferry pack --list-inputs}: one path a line. */
    final Path inputList;
    private final Path saved;

    Stamps(File stateDirectory) {
        inputList = stateDirectory.toPath().resolve("inputs");
        saved = stateDirectory.toPath().resolve("stamps");
    }

    void save() throws IOException {
        Files.write(saved, current());
    }

    boolean areUnchanged() {
        try {
            return Arrays.equals(Files.readAllBytes(saved), current());
        } catch (IOException neverSaved) {
            return false;
        }
    }

    private byte[] current() throws IOException {
        StringBuilder text = new StringBuilder();
        for (String path : new String(Files.readAllBytes(inputList), StandardCharsets.UTF_8).split("\n")) {
            text.append(path).append(' ').append(stamp(path)).append('\n');
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static Object stamp(String path) {
        try {
            return new TreeMap<>(Files.readAttributes(Paths.get(path), "unix:ino,size,ctime"));
        } catch (IOException absent) {
            return "absent";
        } catch (IllegalArgumentException notInThisLocale) {
            return System.nanoTime();
        }
    }
}
