"""init's edits, as text. tests/real shows that Gradle and Maven accept them."""

import subprocess
from xml.etree import ElementTree

import pytest

from support import jars, projects
from support.command import snapshot

LOADER = "buildscript {\n    apply from: 'gradle/jarferry/load.gradle'\n}\n"
POM = """\
<?xml version="1.0"?>
<project>
  <!-- Größe: <profiles> in a comment -->
  <artifactId>etl</artifactId>
</project>
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def init(jarferry, project):
    """Writes the files and runs init. A second run must then change nothing."""

    def run(files, *arguments, folder="."):
        jars.folder(project, files)
        result = jarferry.json("init", *arguments, cwd=project / folder)
        after_first = snapshot(project)
        again = jarferry.json("init", *arguments, cwd=project / folder)
        assert (again["created"], again["changed"]) == ([], [])
        assert snapshot(project) == after_first
        return result

    return run


def is_only_added_to(before: bytes, after: bytes) -> bool:
    rest = iter(after.splitlines(keepends=True))
    return all(line in rest for line in before.splitlines(keepends=True))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("plugins {\n  id 'java'\n}\n", "plugins {\n  id 'java'\n  id 'jarferry'\n}\n"),
        ('plugins {\n\tid "java"\n}', 'plugins {\n\tid "java"\n\tid "jarferry"\n}'),
        (
            "\ufeffplugins {\r\n  id 'java' // }\r\n}\r\n",
            "\ufeffplugins {\r\n  id 'java' // }\r\n  id 'jarferry'\r\n}\r\n",
        ),
        ("plugins { id 'java' }\n", "plugins { id 'java'\n    id 'jarferry'\n}\n"),
        (
            "/* plugins { id 'jarferry' } */\n\napply plugin: 'java'\n",
            "/* plugins { id 'jarferry' } */\n\n"
            "plugins {\n    id 'jarferry'\n}\n\napply plugin: 'java'\n",
        ),
        (
            "import a.B\nbuildscript {\n  ext.x = '}'\n} // end\napply plugin: 'java'\n",
            "import a.B\nbuildscript {\n  ext.x = '}'\n} // end\n"
            "plugins {\n  id 'jarferry'\n}\n\napply plugin: 'java'\n",
        ),
        (
            "group 'a'\nbuildscript {\n}\nidea { plugins { } }\n",
            "group 'a'\nbuildscript {\n}\napply plugin: 'jarferry'\n\nidea { plugins { } }\n",
        ),
    ],
)
def test_a_groovy_script_keeps_its_style(init, project, before, after):
    result = init({"build.gradle": before})
    assert (project / "build.gradle").read_bytes() == after.encode()
    assert (project / "settings.gradle").read_text() == LOADER
    assert result["changed"] == ["build.gradle"]
    assert {"jarferry.ini", "gradle/jarferry/load.gradle"} < set(result["created"])


def test_kotlin_scripts(init, project):
    settings = 'pluginManagement {\n  includeBuild("logic")\n}\n\nrootProject.name = "etl"\n'
    script = "val early = 1\nplugins {\n  java\n}\n"
    init({"build.gradle.kts": script, "settings.gradle.kts": settings})
    assert (project / "build.gradle.kts").read_text() == script.replace("}", '  id("jarferry")\n}')
    loader = 'buildscript {\n  apply(from = "gradle/jarferry/load.gradle")\n}\n'
    expected = settings.replace("}\n", "}\n" + loader)
    assert (project / "settings.gradle.kts").read_text() == expected


MULTI = {
    "settings.gradle": "include 'core', 'jobs:etl', 'tool'\n",
    "core/build.gradle": "plugins {\n  id 'java'\n}\n",
    "core/src/test/java/Try.java": "class Try { void main(String[] a) {} } // org.apache.spark",
    "jobs/etl/build.gradle": "plugins {\n  id 'scala'\n}\n",
    "jobs/etl/src/main/scala/Etl.scala": "import org.apache.spark._\nobject Etl extends App",
    "tool/build.gradle": "plugins {\n  id 'java'\n}\n",
    "tool/src/main/java/Tool.java": "class Tool { public static void main(String[] a) {} }",
    "unlisted/build.gradle": "",
    "unlisted/src/main/java/Old.java": "import org.apache.spark.*; void main() {}",
}


def test_only_spark_jobs_get_the_plugin(init):
    result = init(MULTI)
    assert result["changed"] == ["settings.gradle", "jobs/etl/build.gradle"]
    (note,) = result["notes"]
    assert note.startswith("tool has a main method")


def test_jobs_can_be_named_or_entered(init, jarferry, project):
    assert init(MULTI, "tool/")["changed"] == ["settings.gradle", "tool/build.gradle"]
    assert init({}, folder="core")["changed"] == ["../core/build.gradle"]
    assert "unlisted: not" in jarferry("init", "unlisted", cwd=project, expect=2).stderr


def test_a_changed_plugin_is_restored_and_the_settings_are_kept(init, project):
    init({"build.gradle": ""})
    loader = (project / "gradle/jarferry/load.gradle").read_text()
    result = init({"gradle/jarferry/load.gradle": "old", "jarferry.ini": "[spark]\njava = 8\n"})
    assert result["changed"] == ["gradle/jarferry/load.gradle"]
    assert (project / "gradle/jarferry/load.gradle").read_text() == loader


@pytest.mark.parametrize(
    "text",
    [
        POM.encode(),
        POM.replace("\n", "\r\n").encode("utf-8-sig"),
        POM.replace("  ", "\t").encode("latin-1"),
        POM.replace(
            "</project>", "  <profiles>\n    <profile/>\n  </profiles>\n</project>"
        ).encode(),
    ],
    ids=["plain", "windows", "tabs and latin-1", "has profiles"],
)
def test_a_pom_keeps_its_bytes(init, project, text):
    init({"pom.xml": text})
    after = (project / "pom.xml").read_bytes()
    assert is_only_added_to(text, after)
    assert after.count(b"\r\n") in (0, after.count(b"\n"))
    assert (b"\t\t<profile>" in after) == (b"\t" in text)
    tree = ElementTree.fromstring(after.replace(b"\xf6\xdf", b""))
    assert [each.text for each in tree.findall("profiles/profile/id")] == ["jarferry"]


def test_an_empty_element_is_filled(init, project):
    init({"pom.xml": POM.replace("</project>", "  <profiles/>\n</project>")})
    (profiles,) = ElementTree.parse(project / "pom.xml").findall("profiles")
    assert profiles.findtext("profile/id") == "jarferry"


def test_a_default_profile_stays_active(init, project):
    default = "<profile><activation><activeByDefault>true</activeByDefault></activation></profile>"
    init({"pom.xml": POM.replace("</project>", f"  <profiles>{default}</profiles>\n</project>")})
    tree = ElementTree.parse(project / "pom.xml")
    assert len(tree.findall("profiles/profile")) == 1
    assert tree.findtext("build/plugins/plugin/executions/execution/id") == "jarferry"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("build.gradle", "shadowJar {\n  manifest { attributes 'Main-Class': 'a.Etl' }\n}\n"),
        ("build.gradle.kts", 'tasks.shadowJar { manifest.attributes["Main-Class"] = "a.Etl" }\n'),
        (
            "pom.xml",
            "<project><build><plugins><plugin><artifactId>maven-shade-plugin</artifactId>"
            "<mainClass>a.Etl</mainClass></plugin></plugins></build></project>",
        ),
    ],
)
def test_the_main_class_of_a_fat_jar_is_carried_over(init, project, name, text):
    (note,) = init({name: text})["notes"]
    assert "you can remove" in note
    assert "\nmain-class = a.Etl\n" in (project / "jarferry.ini").read_text()


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("build.gradle", b"plugins {\n  id 'java'\n", "id 'jarferry'"),
        ("build.gradle.kts", "plugins {\n  java\n}\n".encode("utf-16"), 'id("jarferry")'),
        ("pom.xml", POM.encode("utf-16"), "<id>jarferry</id>"),
        ("pom.xml", b"<project><build></project>", "<id>jarferry</id>"),
    ],
)
def test_what_cannot_be_edited_safely_is_printed(jarferry, project, name, text, line):
    (project / name).write_bytes(text)
    printed = jarferry("init", "--quiet", cwd=project).stdout
    assert f"{name} is unchanged, because" in printed
    assert line in printed
    assert (project / name).read_bytes() == text


def test_links_and_modes_survive(init, jarferry, project):
    jars.folder(project, {"real.gradle": "apply plugin: 'java'\n", "settings.gradle": ""})
    (project / "build.gradle").symlink_to("real.gradle")
    (project / "real.gradle").chmod(0o750)
    (project / "settings.gradle").chmod(0o444)
    assert init({})["paste"][0]["reason"] == "it is read-only"
    assert "jarferry" in (project / "real.gradle").read_text()
    assert (project / "real.gradle").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({}, "no pom.xml"),
        ({"build.sbt": ""}, "dependencyClasspathAsJars"),
        (
            {"settings.gradle": "include 'a', 'b'", "a/build.gradle": "", "b/build.gradle": ""},
            "name",
        ),
        (
            {
                "build.gradle": "",
                "gradle/wrapper/gradle-wrapper.properties": "distributionUrl=d/gradle-6.9-bin.zip",
            },
            "uses Gradle 6.9",
        ),
    ],
)
def test_a_refusal_changes_nothing(jarferry, project, files, advice):
    before = snapshot(jars.folder(project, files))
    assert advice in jarferry("init", cwd=project, expect=2).stderr
    assert snapshot(project) == before


def test_a_dry_run_changes_nothing(jarferry, project):
    jars.folder(project, {"pom.xml": POM})
    assert "Would change pom.xml" in jarferry("init", "--dry-run", cwd=project).stdout
    assert snapshot(project) == {"pom.xml": POM.encode()}


def test_make_release_verifies_and_bundles_each_job(init, jarferry, pack, project):
    job = "it's $a #job"
    modules = f"<packaging>pom</packaging><modules><module>{job}</module></modules>"
    own_rules = "all:\n\t@echo all"
    files = {"pom.xml": projects.pom("shop", rest=modules), f"{job}/pom.xml": POM}
    init(files | {"Makefile": own_rules}, "--make")
    pack(options=["--out", project / job / "target/jarferry"])

    def make(*arguments):
        command = ["make", "--silent", "MVN=true", *arguments]
        env = jarferry.environment | {"MAKEFLAGS": ""}
        return subprocess.run(command, cwd=project, env=env, capture_output=True, check=False)

    assert make().stdout == b"all\n"
    assert make("release").returncode == 0
    assert sorted(snapshot(project / "release")) == ["app-1.0.tar.gz", "app-1.0.tar.gz.sha256"]
    (project / job / "target/jarferry/app-1.0.jar").unlink()
    assert b"app-1.0.jar is missing" in make("release").stderr
