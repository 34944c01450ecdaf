"""why, on an output folder and on an unpacked bundle."""

import shutil
import tarfile

import pytest

from support import jars
from support.verdict import text_library

OLD = text_library("public static void run() {}")
NEW = text_library("public static void run() {}", "public static void more() {}")
MIDDLE = jars.classes(
    """package mid; public class Middle {
        public static class Inner {}
        public static void go() { lib.Text.run(); Middle.class.getResource("words.txt"); }
    }""",
    against=NEW,
)
DEPENDENCIES = [
    ("middle-1.jar", MIDDLE | {"mid/words.txt": "a"}),
    ("text-2.jar", NEW | {"mid/words.txt": "b"}),
    ("idle-1.jar", {"idle.txt": ""}),
]
APP = jars.main_class(body="mid.Middle.go();", against=MIDDLE)
SPARKS = {"text-1.jar": OLD}


@pytest.fixture
def why(jarferry, check):
    settings = ["dependencies.exclude=idle-*"]
    jarferry("pack", *check.arguments(APP, *DEPENDENCIES, sparks=SPARKS, settings=settings))
    return lambda name, *more: jarferry.json("why", name, *more)["answers"]


def test_a_class(jarferry, why):
    assert jarferry("why", "lib.Text").stdout.splitlines() == [
        "class lib.Text",
        "  Loads from  Spark's text-1.jar",
        "  Hides       lib/text-2.jar, which differs",
        "  Stands in   for the build's text-2.jar",
        "  Needed by   lib/middle-1.jar: mid.Middle.go",
        "  Path        demo.App.main",
        "              mid.Middle.go",
    ]
    for spelling in "lib/Text", "lib/Text.class", "Text", "lib.Text.run":
        assert why(spelling) == why("lib.Text")
    (inner,) = why("mid.Middle.Inner")
    assert (inner["name"], inner["needed_by"]) == ("mid.Middle$Inner", [])


def test_a_resource(why):
    (answer,) = why("/mid/words.txt")
    assert [copy["jar"] for copy in answer["copies"]] == ["lib/middle-1.jar", "lib/text-2.jar"]
    assert [each["example"] for each in answer["needed_by"]] == ["mid.Middle"]


def test_a_jar(jarferry, why):
    (middle,) = why("middle")
    assert (middle["path"], middle["needed_by"][0]["jar"]) == ("lib/middle-1.jar", "app-1.0.jar")
    ours, sparks = why("text-*")
    assert ours["hidden_by"] == sparks["hides"] != []
    assert "as excluded: left out by the setting" in jarferry("why", "idle-1.jar").stdout


def test_an_unknown_name_and_a_wrong_folder(jarferry, why):
    for name in "no.Such", "", "/", ".class":
        assert "no class, resource or jar" in jarferry("why", name, expect=2).stderr
    jarferry("why", "lib.Text", "spark", expect=2)


def test_an_unpacked_bundle_needs_no_spark_and_no_inputs(jarferry, why, tmp_path):
    expected = why("lib.Text")
    jarferry("bundle", "out", "--out", "release.tar.gz")
    with tarfile.open(tmp_path / "release.tar.gz") as bundle:
        bundle.extractall(tmp_path / "there", filter="data")
    for folder in jarferry.out, jarferry.cache, tmp_path / "spark":
        shutil.rmtree(folder)
    for jar in tmp_path.glob("*.jar"):
        jar.unlink()
    assert why("lib.Text", *(tmp_path / "there").iterdir()) == expected


def test_a_folder_without_sparks_jars(jarferry, check):
    jarferry("pack", *check.arguments(APP, *DEPENDENCIES, sparks=False))
    assert "name them with --spark-home" in jarferry("why", "lib.Text").stdout
    home = jars.tiny_spark(check.home, SPARKS)
    assert "from  Spark's text-1.jar" in jarferry("why", "lib.Text", "--spark-home", home).stdout


def test_an_isolated_class_is_found_by_its_old_name(jarferry, check):
    app = jars.main_class(body="lib.Text.more();", against=NEW)
    settings = ["dependencies.isolate=auto"]
    arguments = check.arguments(app, ("text-2.jar", NEW), sparks=SPARKS)
    jarferry("pack", *arguments[:-1], *settings)
    ours, sparks = jarferry.json("why", "lib.Text")["answers"]
    assert (ours["isolated_from"], ours["trace"]) == ("lib.Text", ["demo.App.main"])
    assert (sparks["copies"][0]["jar"], sparks["needed_by"]) == ("text-1.jar", [])
