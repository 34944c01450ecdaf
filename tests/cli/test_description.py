"""pack --build: the JSON that a shim writes."""

import json

import pytest

from support import jars


@pytest.fixture
def described(app, spark_home, tmp_path):
    jars.jar(tmp_path / "z/util.jar", {"first.txt": "1"})
    jars.jar(tmp_path / "a/util.jar", {"second.txt": "2"})
    return {
        "format": 1,
        "application": {"path": f"../{app.name}", "coordinates": "com.example:app:1.0"},
        "class_path": [
            {"path": "../z/util.jar", "coordinates": "org.z:util:2", "classifier": "linux"},
            {"path": str(tmp_path / "a/util.jar"), "coordinates": ":util:", "module": True},
        ],
        "spark_home": "../spark",
        "out": "packed",
    }


def write(tmp_path, text, encoding="utf-8"):
    jars.folder(tmp_path / "shim", {"build.json": text.encode(encoding)})
    return "shim/build.json"


def test_paths_start_at_the_file_and_options_win(jarferry, described, tmp_path):
    text = json.dumps(described, indent=1).replace("\n", "\r\n")
    command = ("pack", "--build", write(tmp_path, text, "utf-8-sig"))
    assert f"jarferry submit {tmp_path}/shim/packed " in jarferry(*command).stdout
    assert [jar.parent.name for jar in sorted(tmp_path.glob("shim/packed/*/*.jar"))] == [
        "lib",
        "modules",
    ]

    jarferry(*command, "--out", "out", "--set", "dependencies.exclude=org.z:util:2:linux")
    assert [jar.parent.name for jar in jarferry.out.glob("*/*.jar")] == ["modules"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "install the jarferry that the shim came with"),
        ({"format": "1"}, 'it lacks "format": 1'),
        ({"classpath": []}, 'is it "class_path"?'),
        ({"class_path": "a.jar"}, '"class_path" must be a list'),
        ({"provided": [{"path": ""}]}, 'entry 1 of "provided": the path is empty'),
        ({"class_path": [{"path": "a.jar", "modul": True}]}, "modul"),
        ({"application": {"path": "a.jar", "coordinates": "app"}}, "not GROUP:NAME:VERSION"),
        ({"out": 3}, '"out" must be a text'),
    ],
)
def test_a_mistake_is_named(jarferry, described, tmp_path, change, message):
    path = write(tmp_path, json.dumps(described | change))
    refusal = jarferry("pack", "--build", path, expect=2).stderr
    assert path in refusal
    assert message in refusal


def test_broken_json_is_named_by_its_line(jarferry, tmp_path):
    path = write(tmp_path, '{\n"format": 1,\n}')
    assert f"{path}:3: not JSON" in jarferry("pack", "--build", path, expect=2).stderr


def test_the_maven_command_is_only_for_the_profile(jarferry):
    assert "mvn package" in jarferry("maven", "a.jar", expect=2).stderr
    assert "maven " not in jarferry("--help").stdout
