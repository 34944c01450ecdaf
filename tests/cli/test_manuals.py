"""The man pages and bash completion, against --help and the table of settings."""

import json
import re
import subprocess

import pytest

from support import jars, tools

COMMON = {"--config", "--profile", "--set", "--json", "--quiet", "--help"}


def page(name):
    text = (tools.REPOSITORY / "docs" / name).read_text()
    return text.replace("\\-", "-").replace("\\(aq", "'")


def tags(text):
    """What each heading's tagged paragraphs are about, by the heading's first word."""
    parts = re.split(r"^\.S[HS] (\S+).*", text, flags=re.MULTILINE)
    return {
        heading: set(re.findall(r"^\.TP\n\.BI? (\S+)", body, re.MULTILINE))
        for heading, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def sources():
    return "".join(file.read_text() for file in tools.REPOSITORY.glob("src/*/*.c"))


def settings():
    keys = re.findall(r'\{"(\w+)", "([\w-]+)", TYPE_', sources())
    assert ("application", "main-class") in keys
    return keys


@pytest.fixture
def options(jarferry):
    """Each command's options, as --help prints them."""
    commands = re.findall(r"^  ([a-z]+) ", jarferry("--help").stdout, re.MULTILINE)
    assert "pack" in commands
    pattern = re.compile(r"^  (?:-., )?(--[\w-]+)", re.MULTILINE)
    return {each: set(pattern.findall(jarferry(each, "--help").stdout)) for each in commands}


def test_the_manual_has_each_command_with_its_options(options):
    documented = tags(page("jarferry.1"))
    documented["check"] = documented["pack"]
    assert documented["OPTIONS"] == COMMON
    assert {name: own | COMMON for name, own in documented.items() if name.islower()} == options


def test_the_manual_has_each_variable():
    read = set(re.findall(r'g_getenv\("(\w+)"\)', sources())) - {"TZ"}
    assert "SPARK_HOME" in read
    assert read <= set(re.findall(r"\w+", page("jarferry.1").partition(".SH ENVIRONMENT")[2]))


def test_the_settings_page_has_each_key():
    text = re.sub(r"^\.RS$.*?^\.RE$", "", page("jarferry.ini.5"), flags=re.MULTILINE | re.DOTALL)
    documented = {(name.strip("[]"), key) for name, keys in tags(text).items() for key in keys}
    assert documented == set(settings())


def examples(text):
    return re.findall(r"^\.EX\n(.*?)^\.EE", text, re.MULTILINE | re.DOTALL)


def test_the_examples_run(jarferry, spark_home, tmp_path):
    jars.jar(tmp_path / "etl-1.0.jar", jars.main_class("com.example.Etl"))
    jars.jar(tmp_path / "deps/util.jar", {"util.txt": "text"})
    (ini,) = examples(page("jarferry.ini.5"))
    (tmp_path / "jarferry.ini").write_text(ini.replace("/opt/spark", str(spark_home)))
    script = 'jarferry() { "$JARFERRY" "$@"; }\n' + examples(page("jarferry.1"))[-1]
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=jarferry.environment, check=True)
    assert (tmp_path / "release/etl-1.0.tar.zst").exists()


def test_the_documented_build_description_packs(jarferry, spark_home, tmp_path):
    (text,) = re.findall(r"```json\n(.*?)```", page("builds.md"), re.DOTALL)
    description, folder = json.loads(text), tmp_path / "etl"
    jars.jar(folder / description["application"]["path"], jars.main_class())
    for number, entry in enumerate(description["class_path"] + description["provided"]):
        jars.jar(folder / entry["path"], {f"{number}.txt": "text"})
    (folder / "build.json").write_text(text)
    jarferry("pack", "--build", "etl/build.json", "--spark-home", spark_home)
    shipped = {str(jar.relative_to(folder)) for jar in folder.glob("jarferry/*/*.jar")}
    assert shipped == {"jarferry/modules/core-1.0.jar", "jarferry/lib/codec-2.1-linux.jar"}


@pytest.fixture
def complete(jarferry):
    """What Tab offers after these words, the last of which is being typed."""
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _jarferry "$1" "${@: -1}" "${@: -2:1}"; printf '%s\\n' "${COMPREPLY[@]}" """

    def run(*words):
        completion = tools.REPOSITORY / "templates/completion.bash"
        command = ["bash", "-c", script, "bash", completion, jarferry.binary, *words]
        return set(subprocess.check_output(command, cwd=jarferry.folder, text=True).split())

    return run


def test_completion_offers_commands_options_and_settings(complete, options):
    assert complete("") == {*options, "--help", "--version"}
    assert complete("ver") == {"verify"}
    assert {name: complete(name, "--") for name in options} == options
    keys = {f"{section}.{key}=" for section, key in settings()}
    assert complete("pack", "--set", "") == keys | {"conf.spark.", "files.", "archives."}


def test_completion_offers_profiles_and_leaves_files_to_bash(complete, tmp_path):
    (tmp_path / "jarferry.ini").write_text("[conf]\n[conf prod]\r\n [spark test]\n[conf $(x)]\n")
    (tmp_path / "other.ini").write_text("[conf other]\n")
    assert complete("pack", "--profile", "") == {"prod", "test"}
    assert complete("pack", "--config", "other.ini", "--profile", "=", "o") == {"other"}
    assert complete("verify", "") == complete("submit", "out", "--", "--j") == set()
