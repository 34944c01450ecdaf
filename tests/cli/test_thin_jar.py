import subprocess
import zipfile

import pytest

from support import jars, node


def two_mains():
    return jars.main_class("demo.App") | jars.main_class("demo.Other")


def thin_jar(jarferry):
    return jarferry.out / "app-1.0.jar"


def test_entries_are_copied_as_they_are_behind_the_manifest(jarferry, pack, app, tmp_path):
    with zipfile.ZipFile(app, "w") as archive:
        archive.writestr("demo/", "", zipfile.ZIP_DEFLATED)
        archive.writestr("demo/App.class", jars.main_class()["demo/App.class"])
        archive.writestr("empty.txt", "", zipfile.ZIP_DEFLATED)
        archive.writestr("loose.txt", "abc" * 5000, zipfile.ZIP_DEFLATED, compresslevel=0)
        archive.writestr(jars.MANIFEST, "Manifest-Version: 1.0\nTeam: data\n\nName: a/\nX: y\n")
    pack()

    def sizes(path):
        with zipfile.ZipFile(path) as archive:
            files = [each for each in archive.infolist() if each.file_size]
            return {each.filename: (each.compress_type, each.compress_size) for each in files}

    names = node.unzip(tmp_path, thin_jar(jarferry), tmp_path / "unpacked")
    assert names == [jars.MANIFEST, "demo/", "demo/App.class", "empty.txt", "loose.txt"]
    for name in ["demo/App.class", "loose.txt"]:
        assert sizes(thin_jar(jarferry))[name] == sizes(app)[name]
    assert jars.manifest_of(thin_jar(jarferry))["Team"] == "data"
    assert b"\r\nName: a/\r\nX: y\r\n" in jars.read(thin_jar(jarferry))[jars.MANIFEST]


def test_class_path_names_both_places_in_the_builds_order(jarferry, pack, app, tmp_path):
    jars.jar(app, jars.main_class(), manifest={"Class-Path": "old/hand-made.jar"})
    b, a = (jars.jar(tmp_path / f"{name}.jar", {name: name}) for name in "ba")
    pack(b, jars.folder(tmp_path / "core", {"c": "c"}), a)
    assert jars.manifest_of(thin_jar(jarferry))["Class-Path"] == (
        "lib/b.jar __spark_libs__/lib/b.jar modules/core.jar lib/a.jar __spark_libs__/lib/a.jar"
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "demo.Other"),
        (["--set", "application.main-class=demo.App"], "demo.App"),
        (["--set", "application.main-class=demo.App", "--main-class", "demo.Other"], "demo.Other"),
    ],
)
def test_main_class_precedence(jarferry, pack, app, options, expected):
    jars.jar(app, two_mains(), manifest={"Main-Class": "demo.Other"})
    pack(options=options)
    assert jars.manifest_of(thin_jar(jarferry))["Main-Class"] == expected


def test_the_only_main_is_found(jarferry, pack):
    pack()
    assert jars.manifest_of(thin_jar(jarferry))["Main-Class"] == "demo.App"


def test_a_jar_of_many_jobs_has_no_main_class(jarferry, pack, app):
    jars.jar(app, two_mains())
    assert "--class" in pack().stdout
    assert "Main-Class" not in jars.manifest_of(thin_jar(jarferry))


def test_title_and_version_come_from_the_jars_coordinates(jarferry, pack, app):
    pom = "groupId=demo\nartifactId=app\nversion=1.0\n"
    jars.jar(app, jars.main_class(), {"META-INF/maven/demo/app/pom.properties": pom})
    pack()
    manifest = jars.manifest_of(thin_jar(jarferry))
    assert (manifest["Implementation-Title"], manifest["Implementation-Version"]) == ("app", "1.0")


def test_no_value_adds_a_line_to_the_manifest(jarferry, pack, app):
    show = 'System.out.write(App.class.getPackage().getImplementationVersion().getBytes("UTF-8"));'
    jars.jar(app, jars.main_class(body=show + "System.out.flush();"))
    version = "版本é" * 60
    title = "application.title=x\r\nClass-Path: other.jar\nMain-Class: no.Such"
    pack(options=["--set", title, "--set", f"application.version={version}"])
    assert "Class-Path" not in jars.manifest_of(thin_jar(jarferry))
    assert jars.java("-jar", thin_jar(jarferry)).stdout == version


@pytest.mark.parametrize("folder", ["BOOT-INF/classes", "WEB-INF/classes"])
def test_a_nested_layout_is_refused_with_the_fix(pack, app, folder):
    jars.jar(app, {f"{folder}/{name}": data for name, data in jars.main_class().items()})
    message = pack(expect=2).stderr
    assert f"{folder}/demo/App.class" in message
    assert "plain jar" in message


def test_an_index_list_does_not_hide_the_class_path(jarferry, pack, app, tmp_path):
    body = 'System.out.print(App.class.getResource("/found.txt") != null);'
    index = {"META-INF/INDEX.LIST": "JarIndex-Version: 1.0\n\napp-1.0.jar\ndemo\n\n"}
    jars.jar(app, jars.main_class(body=body), index)
    pack(jars.jar(tmp_path / "a.jar", {"found.txt": "x"}))
    assert jars.java("-jar", thin_jar(jarferry)).stdout == "true"


def test_a_signed_dependency_verifies_and_a_signed_application_runs(jarferry, pack, app, tmp_path):
    library = jars.classes("package safe; public class Vault {}")
    body = 'System.out.print(safe.Vault.class.getSigners().length + " " + App.class.getSigners());'
    jars.jar(app, jars.main_class(body=body, against=library))
    signed = jars.jar(tmp_path / "vault.jar", library)
    store = ["-keystore", tmp_path / "keys", "-storepass", "throwaway"]
    key = ["-genkeypair", "-keyalg", "EC", "-alias", "key", "-dname", "CN=test"]
    subprocess.run([jars.JAVA.with_name("keytool"), *key, *store], check=True)
    for jar in (app, signed):
        subprocess.run([jars.JAVA.with_name("jarsigner"), *store, jar, "key"], check=True)

    assert pack(signed).stdout.count("signature is removed") == 1

    on_node = node.container(jarferry.out, tmp_path / "node")
    assert jars.java("-jar", on_node).stdout == "1 null"
