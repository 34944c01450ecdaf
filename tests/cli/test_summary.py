"""What a person or a script reads."""

import fcntl
import os
import pty
import re

from support import jars


def test_the_summary(pack, spark_home, tmp_path):
    inputs = [
        jars.jar(tmp_path / "a-1.jar", {"a": "a"}),
        spark_home / "jars/scala-library-2.12.18.jar",
    ]
    first, second = pack(*inputs).stdout, pack(*inputs).stdout

    assert first.startswith("Packed app-1.0.jar for Spark 3.5.5 (Scala 2.12) into out in ")
    assert re.search(r"spark-libs-[0-9a-f]{16,}\.zip +\d.*B +written", first)
    assert re.search(r"Ships +1 dependency, \d+ bytes: a-1.jar\n", first)
    assert re.search(r"Left out +1 jar that Spark supplies, .*: scala-library", first)
    assert first.endswith("jarferry submit out --master yarn\n")
    assert len(first.splitlines()) <= 10
    assert "written" not in second
    assert second.count("reused") == 3


def test_quiet_prints_nothing(pack):
    result = pack(options=["--quiet"])
    assert (result.stdout, result.stderr) == ("", "")


def test_json_is_the_record_and_what_was_written(jarferry, pack):
    result = jarferry.json("pack", *pack.arguments())
    assert result.items() >= jarferry.record().items()
    assert set(result["written"]) == {file["path"] for file in result["files"]}


def test_json_reports_an_error_too(jarferry):
    result = jarferry.json("pack", "none.jar", expect=2)
    assert (result["exit_code"], "none.jar" in result["error"]) == (2, True)


def test_check_writes_nothing(jarferry, pack):
    assert jarferry("check", *pack.arguments()).stdout.startswith("Checked app-1.0.jar")
    assert not jarferry.out.exists()


def test_the_command_to_submit_is_quoted(pack):
    assert "submit 'my out; x' " in pack(options=["--out", "my out; x"]).stdout


def test_a_name_cannot_control_the_terminal(pack, tmp_path):
    assert "\x1b" not in pack(jars.jar(tmp_path / "a\x1b[2J.jar", {"a": "a"})).stdout


def test_help_and_version(jarferry):
    assert re.fullmatch(r"jarferry \d+\.\d+\.\d+\n", jarferry("--version").stdout)
    commands = re.findall(r"^  (\w+) ", jarferry("--help").stdout, re.MULTILINE)
    assert "pack" in commands
    for command in commands:
        text = jarferry(command, "--help").stdout
        common = ["--config", "--profile", "--set", "--json", "--quiet"]
        assert [option for option in common if option not in text] == []


def test_slow_work_shows_progress_on_a_terminal(jarferry, pack):
    jarferry.out.mkdir()
    other_pack = os.open(jarferry.out, os.O_RDONLY)
    fcntl.flock(other_pack, fcntl.LOCK_EX)
    screen, terminal = pty.openpty()
    with jarferry.start("pack", *pack.arguments(), stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"Waiting for another jarferry" not in shown:
            shown += os.read(screen, 1000)
        os.close(other_pack)
        assert process.wait() == 0
    os.close(screen)
