"""Every way of naming a class or resource, judged by a real JVM: the job prints the same as on the
build's class path."""

import re

import pytest

from support import jars
from support.command import Jarferry
from support.conflict import NEW_METHOD, PREFIX, Job, new_text, old_text, text_class

RUNTIME = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)"
LIBRARY = [
    text_class(
        "new",
        NEW_METHOD + "public class Inner<T> {} public static Text make() { return new Text(); }",
    ),
    "package com.acme.text; public enum Mood { CALM, LOUD }",
    "package com.acme.text; public record Pair(java.util.List<Text> left, @Mark Mood right) {}",
    "package com.acme.text; public sealed interface Shape { record Dot() implements Shape {} }",
    "package com.acme.text; public interface Maker extends java.io.Serializable { Text make(); }",
    "package com.acme.text; public interface Plugin { String name(); }",
    'package com.acme.text; public class Era { public static String get() { return "base"; } }',
    """package com.acme.text.impl;
    public class Own implements com.acme.text.Plugin { public String name() { return "own"; } }""",
    f"""package com.acme.text;
    import java.lang.annotation.ElementType;
    {RUNTIME} @java.lang.annotation.Target(
        {{ElementType.TYPE_USE, ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT}})
    public @interface Mark {{
        Class<?> type() default Text.class;
        Mood[] moods() default Mood.CALM;
        String handler() default "com.acme.text.impl.Own";
    }}""",
    """package com.acme.text;
    import java.io.*;
    import java.util.*;
    public class Finder {
        public static final String PROPERTY = "com.acme.text.verbose";
        static String read(InputStream in) throws IOException { return new String(in.readAllBytes()); }
        static String simple(String name) throws Exception { return Class.forName(name).getSimpleName(); }
        static String own(String name) throws Exception {
            return ((Plugin) Class.forName(name).getConstructor().newInstance()).name();
        }
        public static String byName(String part) throws Exception {
            Properties listed = new Properties();
            listed.load(Finder.class.getResourceAsStream("plugins.properties"));
            return own("com.acme.text.impl.Own") + own("com.acme.text.impl." + part)
                + own(String.format("com.acme.text.impl.%s", part)) + own(listed.getProperty("first"))
                + simple("[Lcom.acme.text.Mood;");
        }
        public static String resources() throws Exception {
            ClassLoader loader = Finder.class.getClassLoader();
            return String.join(" ",
                read(Finder.class.getResourceAsStream("beside.txt")),
                read(Finder.class.getResourceAsStream("/com/acme/text/data/deep.txt")),
                read(loader.getResourceAsStream("tables/words.txt")),
                read(loader.getResourceAsStream("release.txt")),
                ResourceBundle.getBundle("com.acme.text.messages", Locale.FRENCH).getString("hi"));
        }
        public static String sort(Object value) {
            switch (value.getClass().getName()) {
                case "com.acme.text.Text": return "text";
                case "com.acme.text.Mood": return "mood";
                case "java.lang.String": return "string";
                default: return "other";
            }
        }
        public static String data() {
            return PROPERTY + " release.txt com.acme.text com.acme.textile.Cloth see com.acme.text.Text";
        }
        public static String fileName() { return "release.txt"; }
    }""",
]
# Another library, which has special treatment for this one's classes.
CODEC = """package org.codec.core;
public class Codec {
    public static boolean knows(Object value) {
        for (String name : new String[] {"com.acme.text.Text", "com.acme.text.Pair"})
            if (name.equals(value.getClass().getName())) return true;
        return false;
    }
}"""
CHECKS = {
    "generic signatures": """
        Class<?> type = (Class<?>) ((ParameterizedType) App.class.getDeclaredField("texts")
            .getGenericType()).getActualTypeArguments()[0];
        return type == Text.class
            && App.class.getDeclaredMethod("bounded", Text.Inner.class).getTypeParameters()[0]
                .getBounds()[0] == Text.class;""",
    "annotations": """
        Method method = App.class.getDeclaredMethod("bounded", Text.Inner.class);
        Mark mark = method.getAnnotation(Mark.class);
        return (mark.type() == Mood.class) + " " + mark.moods()[0]
            + method.getParameters()[0].getAnnotation(Mark.class).moods()[0]
            + (Class.forName(mark.handler()) == com.acme.text.impl.Own.class)
            + App.class.getDeclaredField("texts").getAnnotatedType().isAnnotationPresent(Mark.class);""",
    "inner classes and nests": """
        return (Text.Inner.class.getDeclaringClass() == Text.class) + " "
            + (Text.Inner.class.getNestHost() == Text.class) + Text.Inner.class.getSimpleName();""",
    "records and sealed types": """
        RecordComponent[] parts = Pair.class.getRecordComponents();
        return new Pair(List.of(), Mood.LOUD) + " " + parts[1].isAnnotationPresent(Mark.class)
            + (((ParameterizedType) parts[0].getGenericType()).getActualTypeArguments()[0] == Text.class)
            + (Shape.class.getPermittedSubclasses()[0] == Shape.Dot.class);""",
    "serializable lambdas": """
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Text text = new Text();
        new ObjectOutputStream(bytes).writeObject(new Maker[] {Text::make, () -> null});
        Object copy = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        return ((Maker[]) copy)[0].make().check(true, 1) + ((Maker[]) copy)[1].make();""",
    "services": """
        return ServiceLoader.load(Plugin.class).stream().map(each -> each.get().name()).toList();""",
    "multi-release": "return Era.get();",
    "the library's lookups": 'return Finder.byName("Own");',
    "the library's resources": "return Finder.resources();",
    "a switch on names": 'return Finder.sort(new Text()) + Finder.sort(Mood.CALM) + Finder.sort("");',
    "the library's other strings": 'return Finder.data() + " " + Finder.fileName();',
    "the package's version": "return Text.class.getPackage().getImplementationVersion();",
    "the job's lookups": """
        return (Class.forName("com.acme.text.Text") == Text.class) + " "
            + new String(App.class.getResourceAsStream("/com/acme/text/beside.txt").readAllBytes())
            + new Text().getClass().getName().equals("com.acme.text.Text");""",
    "the job's data": 'return List.of("com.acme.text.Text", "com/acme/text/Text", NAME);',
    "another library's table of names": "return org.codec.core.Codec.knows(new Text());",
}
# Enough constants that a new one is out of the reach of ldc.
PADDING = ", ".join(f'"{number}"' for number in range(200))
APPLICATION = f"""package demo;
import com.acme.text.*;
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
public class App {{
    static final String NAME = "com.acme.text.Mood";
    static @Mark List<Text> texts;
    @Mark(type = Mood.class, moods = Mood.LOUD)
    static <L extends Text> void bounded(@Mark Text.Inner<L> inner) {{}}
    static String early() {{ return "com.acme.text.Text"; }}
    public static class Mine implements Plugin {{ public String name() {{ return "mine"; }} }}
    {"".join(f"static Object check{i}() throws Exception {{ {body} }}" for i, body in enumerate(CHECKS.values()))}
    public static void main(String[] arguments) throws Exception {{
        String[] padding = {{ {PADDING} }};
        {"".join(f"System.out.println(check{i}());" for i in range(len(CHECKS)))}
    }}
}}"""
# As many names as a Scala signature of one constant can hold.
PADDING_NAMES = 561
SERVICE = "META-INF/services/com.acme.text.Plugin"


def resources(release):
    paths = ["com/acme/text/beside.txt", "com/acme/text/data/deep.txt"]
    return dict.fromkeys([*paths, "tables/words.txt", "release.txt"], release)


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    built = jars.classes(*LIBRARY, CODEC, APPLICATION, release=17)
    later = jars.classes(LIBRARY[6].replace("base", "later"), release=17)

    def part(start):
        return {name: content for name, content in built.items() if name.startswith(start)}

    library = part("com/") | resources("new")
    library |= {f"META-INF/versions/11/{name}": content for name, content in later.items()}
    library |= {
        jars.MANIFEST: "Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n"
        "Name: com/acme/text/\r\nImplementation-Version: 2.0\r\n\r\n",
        SERVICE: "# the built-in one\r\ncom.acme.text.impl.Own\r\n",
        "com/acme/text/plugins.properties": "first=com.acme.text.impl.Own\n",
        "com/acme/text/messages_fr.properties": "hi=salut\n",
    }
    job = Job.of(
        Jarferry(tmp_path_factory.mktemp("rewriting")),
        part("demo/") | {SERVICE: "demo.App$Mine"},
        {"text-2.jar": library, "codec.jar": part("org/")},
        {"text-1.jar": old_text() | resources("old")},
    )
    job.pack()
    return job


@pytest.fixture(scope="module")
def printed(job):
    lines = zip(job.run().splitlines(), job.run_as_built().splitlines(), strict=True)
    return dict(zip(CHECKS, lines, strict=True))


@pytest.mark.parametrize("check", CHECKS)
def test_the_job_prints_what_it_does_as_built(printed, check):
    packed, as_built = printed[check]
    assert packed == as_built
    assert "false" not in packed


def test_no_class_of_the_library_keeps_a_descriptor_with_an_old_name(job):
    classes = {name: data for name, data in job.shipped("text-2.jar").items() if ".class" in name}
    assert f"META-INF/versions/11/{PREFIX}com/acme/text/Era.class" in classes
    for name, content in classes.items():
        assert PREFIX in name
        assert not re.search(rb"(?<!isolated/)com/acme/text", content), name


def scala_signature(padding):
    """The annotation's text for a pickle that names com.acme.text.Text, and has a name to fill it."""
    entries = [(1, b"com"), (10, b"\0"), (1, b"acme"), (10, b"\2\1"), (1, b"text"), (10, b"\4\3")]
    entries += [(2, b"Text"), (9, b"\6\5"), (1, b"q" * 60), *[(1, b"p" * 100)] * padding]
    count = bytes([0x80 | len(entries) >> 7, len(entries) & 0x7F])
    pickle = b"\5\0" + count + b"".join(bytes([tag, len(data)]) + data for tag, data in entries)
    bits = "".join(f"{byte:08b}"[::-1] for byte in pickle)
    septets = (int(bits[start : start + 7][::-1], 2) for start in range(0, len(bits), 7))
    return "".join(f"\\{(septet + 1) % 128:o}" for septet in septets)


def test_a_scala_signature_that_outgrows_its_constant_takes_the_long_form(jarferry):
    annotation = f"package scala.reflect; {RUNTIME} public @interface "
    built = jars.classes(
        annotation + "ScalaSignature { String bytes(); }",
        annotation + "ScalaLongSignature { String[] bytes(); }",
        f"""package demo;
        @scala.reflect.ScalaSignature(bytes = "{scala_signature(padding=PADDING_NAMES)}") @Deprecated
        public class App {{
            public static void main(String[] arguments) {{
                com.acme.text.Text.check(true, 1);
                String[] pieces = App.class.getAnnotation(scala.reflect.ScalaLongSignature.class).bytes();
                System.out.println(pieces.length + " " + App.class.getAnnotations().length);
                String.join("", pieces).chars().forEach(System.out::println);
            }}
        }}""",
        against=new_text(),
    )
    job = Job.of(jarferry, built, {"text-2.jar": new_text()}, {"text-1.jar": old_text()})
    job.pack()

    counts, *letters = job.run().splitlines()

    bits = "".join(f"{(int(letter) - 1) % 128:07b}"[::-1] for letter in letters)
    pickle = bytes(int(bits[start : start + 8][::-1], 2) for start in range(0, len(bits), 8))
    assert counts == "2 2"
    assert pickle.count(b"p" * 100) == PADDING_NAMES
    assert re.search(b"jarferry.+isolated.+com.+acme", pickle, re.DOTALL)
