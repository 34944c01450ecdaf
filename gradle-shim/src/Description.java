package jarferry;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Writes the JSON that {@code jarferry pack --build} reads. */
final class Description {
    private final StringJoiner members = new StringJoiner(",\n  ", "{\n  ", "\n}\n");

    Description(Artifact application, List<Artifact> runtime, List<Artifact> compile) {
        Set<String> shipped = new HashSet<>();
        StringJoiner classPath = list();
        for (Artifact artifact : runtime) {
            shipped.add(artifact.identity);
            classPath.add(entry(artifact));
        }
        StringJoiner provided = list();
        for (Artifact artifact : compile) {
            if (!shipped.contains(artifact.identity)) {
                provided.add(entry(artifact));
            }
        }
        members.add("\"format\": 1");
        members.add("\"application\": " + entry(application));
        members.add("\"class_path\": " + classPath);
        members.add("\"provided\": " + provided);
    }

    Description with(String key, String text) {
        addText(members, key, text);
        return this;
    }

    @Override
    public String toString() {
        return members.toString();
    }

    private static StringJoiner list() {
        return new StringJoiner(",\n    ", "[\n    ", "\n  ]").setEmptyValue("[]");
    }

    private static String entry(Artifact artifact) {
        StringJoiner entry = new StringJoiner(", ", "{", "}");
        addText(entry, "path", artifact.path);
        addText(entry, "coordinates", artifact.coordinates);
        addText(entry, "classifier", artifact.classifier);
        if (artifact.isModule) {
            entry.add("\"module\": true");
        }
        return entry.toString();
    }

    private static void addText(StringJoiner object, String key, String text) {
        if (text == null) {
            return;
        }
        StringBuilder member = new StringBuilder("\"" + key + "\": \"");
        for (char c : text.toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                member.append(String.format("\\u%04x", (int) c));
            } else {
                member.append(c);
            }
        }
        object.add(member.append('"'));
    }
}
