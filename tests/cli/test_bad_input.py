"""Bad input gets exit 2 and a message with its place and cause, and the output stays as it was."""

import os

import pytest

from support import jars
from support.command import snapshot


@pytest.fixture
def refused(jarferry, pack, tmp_path):
    pack(jars.jar(tmp_path / "good.jar", {"a": "a"}))
    before = snapshot(jarferry.out)

    def check(result, *words):
        assert result.returncode == 2, result.stdout + result.stderr
        assert [word for word in words if word not in result.stderr] == [], result.stderr
        assert snapshot(jarferry.out) == before

    return check


def flip_a_bit(path, name):
    data = bytearray(path.read_bytes())
    data[data.index(name.encode()) + len(name) + 4] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"\n<!DOCTYPE html><title>404</title>", "HTML"),
        (b"version 1\noid sha256:0\n", "not a zip"),
        ("cut", "cut off"),
    ],
)
@pytest.mark.parametrize("role", ["dependency", "application", "spark"])
def test_a_jar_that_is_none(pack, refused, app, spark_home, tmp_path, content, cause, role):
    places = {"dependency": tmp_path / "bad.jar", "application": app}
    bad = places.get(role, spark_home / "jars/spark-core_2.12-3.5.5.jar")
    if content is None:
        bad.unlink(missing_ok=True)
    else:
        bad.write_bytes(app.read_bytes()[:-30] if content == "cut" else content)
    words = ["spark-core_*.jar"] if (role, content) == ("spark", None) else [bad.name, cause]
    refused(pack(*[bad] * (role == "dependency"), expect=None), *words)


@pytest.mark.parametrize("role", ["dependency", "application"])
def test_a_corrupt_entry(pack, refused, app, tmp_path, role):
    bad = app if role == "application" else tmp_path / "bad.jar"
    jars.jar(bad, jars.main_class(), {"data/model.txt": str(list(range(500)))})
    flip_a_bit(bad, "data/model.txt")
    refused(pack(*[bad] * (role == "dependency"), expect=None), bad.name, "data/model.txt")


def test_a_manifest_that_java_rejects(pack, refused, app):
    jars.jar(app, jars.main_class(), {jars.MANIFEST: "Manifest-Version: 1.0\nno colon\n\n"})
    refused(pack(expect=None), app.name, jars.MANIFEST, "line 2")


@pytest.mark.parametrize(
    ("home", "cause"),
    [
        ("nowhere", "no such folder"),
        ("spark/jars", "the folder above"),
        ("good.jar", "not a Spark"),
    ],
)
def test_a_wrong_spark_folder(pack, refused, home, cause):
    refused(pack(options=["--spark-home", home], expect=None), home, cause)


def test_a_pipe_on_the_class_path(pack, refused, tmp_path):
    os.mkfifo(tmp_path / "pipe.jar")
    refused(pack(tmp_path / "pipe.jar", expect=None), "pipe.jar", "neither a file nor a folder")


def test_a_folder_that_holds_itself(pack, refused, tmp_path):
    (jars.folder(tmp_path / "classes", {"a": "a"}) / "loop").symlink_to(".")
    refused(pack(tmp_path / "classes", expect=None), "classes/loop")


def test_a_list_with_windows_separators(pack, refused, tmp_path):
    (tmp_path / "list").write_text("good.jar\ngood.jar;good.jar\n")
    refused(pack("@list", expect=None), "list:2", "':'")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], ["Usage"]),
        (["pak"], ["did you mean 'pack'"]),
        (["pack"], ["--help"]),
        (["pack", "app-1.0.jar", "good.jar"], ["unexpected argument 'good.jar'"]),
        (["pack", "app-1.0.jar", "--colour"], ["--colour"]),
        (["pack", "app-1.0.jar", "--config", "none.ini"], ["none.ini"]),
        (["pack", "app-1.0.jar", "--class-path", "@none"], ["none"]),
        (["pack", "app-1.0.jar", "--out", "good.jar"], ["good.jar", "folder"]),
        (["pack", "app-1.0.jar", "--set", "layout=split"], ["SECTION.KEY=VALUE"]),
        (["pack", "app-1.0.jar", "--main-class", "a b"], ["not a class name"]),
    ],
)
def test_bad_usage(jarferry, refused, arguments, words):
    refused(jarferry(*arguments, expect=None), *words)
