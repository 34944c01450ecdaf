"""An isolation that could change a job's answer is refused, with the evidence and the way out."""

import pytest

from support import jars
from support.command import snapshot
from support.conflict import NEW_CALL, NEW_METHOD, Job, new_text, old_text, text_class

# Spark's side: classes that speak of the library, compiled against its old release.
SHARED = (
    "package com.acme.text; public class Fault extends Exception {}",
    "package com.acme.text; public interface Plugin {}",
    """package com.acme.text;
    @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
    public @interface Label {}""",
)
SPARKS = (
    """package org.apache.spark;
    import com.acme.text.*;
    public class Api {
        public Text field;
        public static void take(Text text) {}
        public static java.util.List<Text> list() { return null; }
        public static void risk() throws Fault {}
        public void hook(Text text) {}
        public static void set(String key, String value) {}
        private Text own;
    }""",
    """package com.acme.text.bind;
    public class Mapper {
        public static boolean reads(Class<?> type) {
            return type.isAnnotationPresent(com.acme.text.Label.class);
        }
    }""",
    "package org.apache.spark; public class Module implements com.acme.text.Plugin {}",
    "package org.apache.spark; @com.acme.text.Label public interface Event {}",
    """package org.bridge.text;
    public class Bridge {
        public static String pass(com.acme.text.Text text) { return text.check(true); }
    }""",
)
# One application for each, since only what is reachable counts.
USES = {
    "Argument": "Api.take(new Text());",
    "Field": "Object text = new Api().field;",
    "Generic": "Text text = Api.list().get(0);",
    "Thrown": "try { Api.risk(); } catch (Fault fault) {}",
    "Inherited": "new Api() {}.hook(new Text());",
    "Override": "new Api() { public void hook(Text text) {} };",
    "Subtype": "Plugin plugin = new org.apache.spark.Module();",
    "Annotated": "new Event() { @Label public int count; };",
    "Remains": "com.acme.text.bind.Mapper.reads(Object.class);",
    "Setting": 'Api.set("key", "com.acme.text.Newcomer");',
    "Bridged": "System.out.println(org.bridge.text.Bridge.pass(new Text()));",
    "Harmless": 'new Api(); Api.set("key", "com.acme.text.Text");',
}
EVIDENCE = {
    "Argument": "uses void org.apache.spark.Api.take(com.acme.text.Text)",
    "Field": "uses com.acme.text.Text org.apache.spark.Api.field",
    "Generic": "Api.list(), which is declared with com.acme.text.Text",
    "Thrown": "Api.risk(), which is declared with com.acme.text.Fault",
    "Inherited": "uses void org.apache.spark.Api.hook(com.acme.text.Text)",
    "Override": "overrides void org.apache.spark.Api.hook(com.acme.text.Text)",
    "Subtype": "uses org.apache.spark.Module, which is built on com.acme.text.Plugin",
    "Annotated": "extends org.apache.spark.Event",
    "Remains": "Mapper, a part of the same library that relies on com.acme.text.Label",
    "Setting": "names its class com.acme.text.Newcomer to Spark or Hadoop",
    "Bridged": "add a matching release of bridge-1.jar",
}


def starting(entries, *starts):
    return {name: content for name, content in entries.items() if name.startswith(starts)}


@pytest.fixture(scope="module")
def built():
    callers = [
        f"""package demo; import com.acme.text.*; import org.apache.spark.*;
        public class {name} {{ static void run() {{ {NEW_CALL} {body} }} }}"""
        for name, body in USES.items()
    ]
    newcomer = "package com.acme.text; public class Newcomer {}"
    callers = [
        each.replace("static void run()", "public static void main(String[] a)") for each in callers
    ]
    return jars.classes(*SHARED, *SPARKS, newcomer, *callers, against=new_text())


@pytest.fixture
def job_for(jarferry, built):
    def make(use):
        binding = starting(built, "com/acme/text/bind/")
        library = dict(starting(built, "com/acme/").items() - binding.items())
        older = {name: data for name, data in library.items() if "Newcomer" not in name}
        sparks = {
            "text-1.jar": old_text() | older,
            "text-bind-1.jar": binding,
            "spark-api.jar": starting(built, "org/apache/"),
            "bridge-1.jar": starting(built, "org/bridge/"),
        }
        job = Job.of(jarferry, {}, {"text-2.jar": new_text() | library}, sparks)
        manifest = {"Main-Class": f"demo.{use}"}
        jars.jar(job.application, starting(built, f"demo/{use}"), manifest=manifest)
        return job

    return make


@pytest.mark.parametrize("use", EVIDENCE)
def test_a_crossing_into_spark_is_refused(job_for, use):
    job = job_for(use)
    message = job.pack(expect=1)

    assert "text-2.jar cannot be isolated safely" in message
    assert EVIDENCE[use] in message
    assert "Text.check(boolean, int)" in message
    assert not job.jarferry.out.exists()


@pytest.mark.parametrize("use", sorted(EVIDENCE.keys() - {"Bridged"}))
def test_a_crossing_in_a_dependency_is_refused_once_the_job_reaches_it(job_for, use):
    job = job_for(use)
    job.class_path.append(job.application.rename(job.jarferry.folder / "user.jar"))
    jars.jar(job.application, jars.main_class(body=NEW_CALL, against=new_text()))

    job.pack("--main-class", "demo.App")
    assert EVIDENCE[use] in job.pack("--main-class", f"demo.{use}", expect=1)


def test_a_refusal_leaves_the_previous_output_and_shows_in_json(job_for):
    job = job_for("Harmless")
    assert 'Left the text "com.acme.text.Text" in demo.Harmless as it is' in job.pack()
    before = snapshot(job.jarferry.out)

    job = job_for("Argument")
    (refusal,) = job.jarferry.json("pack", *job.inputs, expect=1)["isolation"]["refusals"]

    assert (refusal["jar"], refusal["name"]) == ("text-2.jar", "isolation:demo.Argument")
    assert snapshot(job.jarferry.out) == before


def test_the_settings_can_accept_a_crossing(job_for):
    job = job_for("Thrown")
    summary = job.pack("--set", "check.accept=isolation:demo.Thrown")
    assert job.isolated == [["text-2.jar"]]
    assert "isolation:demo.Thrown" not in summary


def test_a_library_that_passes_the_types_on_moves_too_if_the_job_has_it(job_for, built):
    job = job_for("Bridged")
    job.class_path.append(
        jars.jar(job.jarferry.folder / "bridge-2.jar", starting(built, "org/bridge/"))
    )
    job.pack()

    assert job.isolated == [["text-2.jar"], ["bridge-2.jar"]]
    class_path = f"{job.spark_home}/jars/*:{job.jarferry.out}/app.jar"
    assert jars.java("-cp", class_path, "demo.Bridged").stdout == "new 7\nnew\n"


def test_a_setting_that_names_a_class_of_the_library_is_refused_until_it_has_the_new_name(job_for):
    job = job_for("Harmless")
    setting = "conf.spark.kryo.classesToRegister=demo.Harmless,{}com.acme.text.Newcomer"
    message = job.pack("--set", setting.format(""), expect=1)
    assert "The setting spark.kryo.classesToRegister names its class" in message
    job.pack("--set", setting.format("jarferry.isolated."))


def test_native_methods_are_refused(jarferry):
    library = jars.classes(text_class("new", NEW_METHOD + "static native void fast();"))
    main = jars.main_class(body=NEW_CALL, against=new_text())
    job = Job.of(jarferry, main, {"text-2.jar": library}, {"text-1.jar": old_text()})
    assert "com.acme.text.Text.fast in text-2.jar is a native method" in job.pack(expect=1)


def test_one_conflict_is_refused_once_and_isolation_is_not_advised(jarferry):
    library = jars.classes(text_class("new", NEW_METHOD + "static native void fast();"))
    extra = jars.classes("package com.acme.text; class Extra { static native void faster(); }")
    main = jars.main_class(body=NEW_CALL, against=new_text())
    shipped = {"text-2.jar": library, "text-native-2.jar": extra}
    job = Job.of(jarferry, main, shipped, {"text-1.jar": old_text()})
    message = job.pack(expect=1)
    assert message.count("Refused") == message.count("is a native method") == 1
    assert "[dependencies] isolate" not in message
    assert "isolate = auto" in job.pack("--set", "dependencies.isolate=none", expect=1)


FIXED = {
    "scala.util": "Scala's own library",
    "org.apache.spark.sql": "part of Spark",
    "org.apache.hadoop.fs": "part of Hadoop",
    "org.slf4j": "a logging interface",
    "com.esotericsoftware.kryo": "Spark's serializer",
}


@pytest.mark.parametrize("package", FIXED)
def test_what_the_job_shares_with_spark_is_refused(jarferry, package):
    def release(members):
        return jars.classes(
            *(f"package {each}; public class Part {{ {members} }}" for each in FIXED)
        )

    new = release("public static void added() {}")
    callers = jars.classes(
        *(
            f"package demo; public class Use{number} {{"
            f" public static void main(String[] a) {{ {each}.Part.added(); }} }}"
            for number, each in enumerate(FIXED)
        ),
        against=new,
    )
    use, folder = f"Use{list(FIXED).index(package)}", package.replace(".", "/")
    libraries, sparks = {"part-2.jar": starting(new, folder)}, {"part-1.jar": release("")}
    job = Job.of(jarferry, starting(callers, f"demo/{use}"), libraries, sparks)

    for options in [], ["--set", "dependencies.isolate=part-*"]:
        message = job.pack("--main-class", f"demo.{use}", *options, expect=1)
        assert f"It is {FIXED[package]}" in message


def test_a_dependency_that_works_only_with_sparks_release_is_not_broken(jarferry):
    old = jars.classes(text_class("old", "public static void dropped() {}"))
    relic = jars.classes(
        """package com.acme.relic;
        public class Relic { public static void use() { com.acme.text.Text.dropped(); } }""",
        against=old,
    )
    main = jars.main_class(
        body=NEW_CALL + "com.acme.relic.Relic.use();", against=new_text() | relic
    )
    job = Job.of(
        jarferry, main, {"text-2.jar": new_text(), "relic.jar": relic}, {"text-1.jar": old}
    )

    message = job.pack(expect=1)

    assert "com.acme.relic.Relic.use in relic.jar would lose what it has from Spark's" in message
    assert "Text.dropped()" in message


def test_an_application_that_needs_package_access_is_stopped(jarferry):
    library = jars.classes(text_class("new", NEW_METHOD + "static void inner() {}"))
    main = jars.main_class("com.acme.text.Friend", NEW_CALL + "Text.inner();", against=library)
    job = Job.of(jarferry, main, {"text-2.jar": library}, {"text-1.jar": old_text()})
    assert "lost-access" in job.pack("--main-class", "com.acme.text.Friend", expect=1)
