"""Releases that do not go together, things asked for by name, and guarded packages."""

import subprocess

import pytest

from support import jars
from support.verdict import names, text_library

TEXT = text_library("public static void run() {}")
APP = jars.main_class()
USER = jars.main_class(body="lib.Text.run();", against=TEXT)


def plain(*file_names):
    return [(name, {f"{name}.txt": ""}) for name in file_names]


def for_java(release, entries):
    return {name: data[:7] + bytes([44 + release]) + data[8:] for name, data in entries.items()}


def test_another_scala_is_one_error_that_lists_the_jars(check):
    strangers = ["cats_2.13-2.9.jar", "scala-library-2.13.8.jar", "lake-3.5_3-1.0.jar"]
    result = check(APP, *plain(*strangers, "fine_2.12-1.jar", "jta_1.1_spec-1.jar"))
    (finding,) = result["findings"]
    assert (finding["name"], finding["severity"]) == ("scala-version:2.12", "error")
    assert finding["problem"].endswith(f": {', '.join(strangers)}.")


def test_scala_3_runs_on_2_13(check):
    assert check(APP, *plain("a_3-1.jar", "b_2.13-1.jar"), scala="2.13.8")["findings"] == []


def test_without_spark_the_provided_jars_tell_its_scala(check):
    provided = plain("spark-sql_2.12-3.5.5.jar")
    result = check(APP, *plain("a_2.13-1.jar"), provided=provided, sparks=False)
    assert names(result) == ["scala-version:2.12"]


def test_a_reached_class_for_a_newer_java(check):
    library = ("text-1.jar", for_java(11, TEXT))
    (finding,) = check(USER, library, settings=["spark.java=8"])["findings"]
    assert (finding["name"], finding["severity"]) == ("java-version:text-1.jar", "error")
    assert "needs Java 11, and the cluster has Java 8" in finding["problem"]
    assert check(USER, library, settings=["spark.java=11"])["findings"] == []
    assert check(APP, library, settings=["spark.java=8"])["findings"] == []


def test_module_info_and_versioned_classes_do_not_count(check):
    newer = for_java(11, TEXT)["lib/Text.class"]
    extras = {"module-info.class": newer, "META-INF/versions/11/lib/Text.class": newer}
    assert (
        check(USER | extras, ("t.jar", TEXT | extras), settings=["spark.java=8"])["findings"] == []
    )


@pytest.mark.parametrize(
    ("java", "is_multi_release", "errors"), [(8, True, 0), (17, True, 1), (17, False, 0)]
)
def test_a_multi_release_jar_shows_the_clusters_version(check, java, is_multi_release, errors):
    entries = TEXT | {"META-INF/versions/11/lib/Text.class": text_library()["lib/Text.class"]}
    entries[jars.MANIFEST] = f"Multi-Release: {is_multi_release}\r\n\r\n"
    result = check(USER, ("text-1.jar", entries), settings=[f"spark.java={java}"])
    assert names(result) == ["missing-method:lib.Text.run"] * errors


def test_a_method_that_the_clusters_java_lacks(check):
    source = 'package demo; public class App { boolean go() { return "".isBlank(); } }'
    app = for_java(8, jars.classes(source, release=11))
    assert names(check(app, settings=["spark.java=8"])) == [
        "missing-method:java.lang.String.isBlank"
    ]
    assert check(app, settings=["spark.java=11"])["findings"] == []
    assert check(app)["findings"] == []


def test_a_spark_that_needs_a_newer_java(check):
    result = check(APP, settings=["spark.java=11"], version="4.1.0", scala="2.13.8")
    assert names(result) == ["java-version:spark"]


@pytest.mark.parametrize(
    ("built", "severities"), [("3.5.1", []), ("3.4.0", ["note"]), ("4.0.0", ["error"])]
)
def test_the_spark_compiled_against(check, built, severities):
    result = check(APP, provided=plain(f"spark-sql_2.12-{built}.jar"))
    assert [(each["name"], each["severity"]) for each in result["findings"]] == [
        (f"spark-version:{built}", severity) for severity in severities
    ]


def test_add_ons_must_match_the_clusters_release(check):
    far = plain("hadoop-aws-3.4.1.jar", "spark-sql-kafka-0-10_2.12-3.3.0.jar")
    others = plain("spark-avro_2.12-3.5.1.jar", "hadoop-azure-3.3.4.jar", "spark-xml_2.12-0.1.jar")
    result = check(APP, *far, *others)
    assert names(result) == [
        "add-on-version:hadoop-aws",
        "add-on-version:spark-sql-kafka-0-10_2.12",
    ]
    assert names(result, "note") == ["add-on-version:spark-avro_2.12"]


def test_the_main_class_must_exist_and_have_a_main(check):
    (finding,) = check(APP, settings=["application.main-class=demo.Apq"])["findings"]
    assert (finding["name"], finding["fix"]) == ("main-class:demo.Apq", "Did you mean demo.App?")
    result = check(APP, ("text-1.jar", TEXT), settings=["application.main-class=lib.Text"])
    assert "has no public static main" in result["findings"][0]["problem"]
    assert (
        check(TEXT, ("app.jar", APP), settings=["application.main-class=demo.App"])["findings"]
        == []
    )


def test_a_provided_jar_that_spark_lacks(check):
    provided = [("text-1.jar", TEXT)]
    (finding,) = check(USER, provided=provided)["findings"]
    assert (finding["name"], finding["severity"]) == ("not-provided:text-1.jar", "error")
    assert "keep = text-1.jar" in finding["fix"]
    assert names(check(USER, provided=provided, settings=["dependencies.keep=text-1.jar"])) == []


def test_compile_time_annotations_are_no_error(check):
    mark = jars.classes("package lib; public @interface Mark {}")
    app = jars.classes("package demo; @lib.Mark public class App {}", against=mark)
    assert check(app, provided=[("marks-1.jar", mark)])["findings"] == []


def test_a_provided_data_source_that_the_job_names(check):
    source = 'package avro; public class Format { public String shortName() { return "avro"; } }'
    service = {"META-INF/services/org.apache.spark.sql.sources.DataSourceRegister": "avro.Format"}
    provided = [("spark-avro_2.12-3.5.5.jar", jars.classes(source) | service)]
    name = "not-provided:spark-avro_2.12-3.5.5.jar"
    assert names(check(jars.main_class(body='"avro".length();'), provided=provided)) == [name]
    assert names(check(APP, provided=provided), "note") == [name]


def test_an_excluded_jar_that_is_needed(check):
    result = check(USER, ("text-1.jar", TEXT), settings=["dependencies.exclude=text-*"])
    assert names(result) == ["missing-class:text-1.jar"]
    assert "exclude" in result["findings"][0]["fix"]


@pytest.fixture(scope="module")
def halves(tmp_path_factory):
    """Two halves of one package, as NAME-KIND.jar."""
    folder = tmp_path_factory.mktemp("halves")
    both = jars.classes(*(f"package lib; public class {name} {{}}" for name in "AB"))
    quick = ["-J-XX:TieredStopAtLevel=1", "-keystore", folder / "keys", "-storepass", "secret"]

    def run(program, *arguments):
        command = [jars.JAVAC.with_name(program), *quick, *arguments]
        subprocess.run(command, check=True, capture_output=True)

    for key in "one", "two":
        run("keytool", "-genkeypair", "-keyalg", "EC", "-alias", key, "-dname", f"CN={key}")
    for name, keys in ("A", ["one"]), ("B", ["one", "two"]):
        entries = {f"lib/{name}.class": both[f"lib/{name}.class"]}
        jars.jar(folder / f"{name}-plain.jar", entries)
        jars.jar(folder / f"{name}-sealed.jar", entries, manifest={"Sealed": "true"})
        opened = {jars.MANIFEST: "Sealed: true\r\n\r\nName: lib/\r\nSealed: false\r\n\r\n"}
        jars.jar(folder / f"{name}-opened.jar", opened, entries)
        for key in keys:
            run("jarsigner", jars.jar(folder / f"{name}-{key}.jar", entries), key)
    return folder, both


@pytest.mark.parametrize(
    ("first", "second", "fails"),
    [
        ("plain", "plain", False),
        ("one", "one", False),
        ("one", "two", True),
        ("one", "plain", True),
        ("sealed", "plain", True),
        ("plain", "sealed", True),
        ("opened", "plain", False),
    ],
)
def test_a_signed_or_sealed_package_in_two_jars(check, halves, tmp_path, first, second, fails):
    folder, both = halves
    pair = [folder / f"A-{first}.jar", folder / f"B-{second}.jar"]
    app = jars.main_class(body="new lib.A(); new lib.B();", against=both)
    assert names(check(app, *pair)) == ["split-package:lib"] * fails
    run = jars.java("-cp", ":".join(map(str, [tmp_path / "app-1.0.jar", *pair])), "demo.App")
    assert ("SecurityException" in run.stderr) == fails
    assert names(check(jars.main_class(body="new lib.A();", against=both), *pair)) == []
