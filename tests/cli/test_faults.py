"""Whole or not at all. strace stops or fails the binary at each system call that changes a file."""

import fcntl
import hashlib
import itertools
import os
import shutil
import signal
import time

import pytest

from support import jars
from support.command import snapshot


def visible(folder):
    return {name: data for name, data in snapshot(folder).items() if not name.startswith(".")}


@pytest.fixture
def upgrade(jarferry, pack, app, tmp_path):
    """An output, and the inputs of a next one in which every kind of file changes."""

    class Upgrade:
        def __init__(self):
            pack(*self.inputs("1"))
            shutil.copytree(jarferry.out, tmp_path / "old")
            self.class_path = self.inputs("2")
            pack(*self.class_path, options=["--out", "new"])
            self.old, self.new = snapshot(tmp_path / "old"), snapshot(tmp_path / "new")

        def inputs(self, version):
            jars.jar(app, jars.main_class(), {"version": version})
            library = jars.jar(tmp_path / f"a-{version}.jar", {"a": version})
            return [library, jars.folder(tmp_path / "core", {"c": version})]

        def attempts(self, call, fault, onwards=""):
            """Yields the result of a pack with a fault at the first such call, the second..."""
            for count in itertools.count(1):
                shutil.rmtree(jarferry.out)
                shutil.rmtree(jarferry.cache)
                shutil.copytree(tmp_path / "old", jarferry.out)
                inject = f"inject={call}:{fault}:when={count}{onwards}"
                prefix = jarferry.strace("-e", f"trace={call}", "-e", inject, "-o", "trace")
                env = {"JARFERRY_THREADS": "1"}
                result = pack(*self.class_path, prefix=prefix, env=env, expect=None)
                trace = (tmp_path / "trace").read_text()
                if "INJECTED" not in trace and "SIGKILL" not in trace:
                    assert count > 1, result.stderr
                    return
                yield result

        def check_recovery(self):
            jarferry("verify", jarferry.out)
            found = visible(jarferry.out).items()
            assert found >= self.old.items() or found >= self.new.items()
            pack(*self.class_path)
            assert snapshot(jarferry.out) == self.new
            assert [path.name for path in jarferry.out.glob(".*")] == []
            assert list(jarferry.cache.glob("scratch/*")) == []

    return Upgrade()


@pytest.mark.parametrize("call", ["pwrite64", "sendfile", "/^rename", "/^unlink", "/^mkdir"])
def test_sigkill_at_any_moment(upgrade, call):
    for _ in upgrade.attempts(call, "signal=KILL"):
        upgrade.check_recovery()


@pytest.mark.parametrize("call", ["pwrite64", "sendfile", "/^rename", "/^mkdir"])
def test_a_disk_that_fills_at_any_moment(upgrade, call):
    for result in upgrade.attempts(call, "error=ENOSPC", onwards="+"):
        assert result.returncode in (0, 3), result.stderr
        assert result.returncode == 0 or "No space left" in result.stderr
        upgrade.check_recovery()


def test_a_signal_to_the_whole_group_cannot_split_a_commit(jarferry, pack, upgrade):
    """spark-submit reads the folder as it is, so here no jarferry command may repair it."""
    slowly = ["-e", "trace=/^rename", "-e", "inject=/^rename:delay_exit=30000", "-o", "trace"]
    arguments = ["pack", *pack.arguments(*upgrade.class_path)]
    prefix = jarferry.strace("-DD", *slowly)
    with jarferry.start(*arguments, prefix=prefix, start_new_session=True) as process:
        while not (jarferry.out / ".jarferry-pending").exists():
            assert process.poll() is None
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == -signal.SIGKILL
    lock = os.open(jarferry.out, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_SH)
    os.close(lock)
    assert snapshot(jarferry.out) == upgrade.new


@pytest.mark.parametrize("name", ["app-1.0.jar", "a-2.jar", "spark/jars/scala-library-2.12.18.jar"])
def test_an_input_that_changes_in_mid_run(jarferry, pack, upgrade, tmp_path, name):
    """The output's lock holds the run between its plan and its writing."""
    lock = os.open(jarferry.out, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    with jarferry.start("pack", *pack.arguments(*upgrade.class_path)) as process:
        with open("/proc/locks") as locks:
            while f"-> FLOCK  ADVISORY  WRITE {process.pid} " not in locks.read():
                assert process.poll() is None
                locks.seek(0)
                time.sleep(0.005)
        jars.jar(tmp_path / name, {"something": "else"})
        os.close(lock)
        message = process.communicate()[1]
    assert process.returncode == 2, message
    assert f"{name}: changed while" in message
    assert snapshot(jarferry.out) == upgrade.old


@pytest.mark.parametrize("folders", [["out"] * 6, [f"out{n}" for n in range(6)]])
def test_packs_at_once(jarferry, pack, tmp_path, folders):
    module = jars.folder(tmp_path / "core", {"c": "c"})
    libraries = [jars.jar(tmp_path / f"a-{n}.jar", {"a": str(n)}) for n in range(6)]
    runs = [
        jarferry.start("pack", *pack.arguments(library, module), "--out", out)
        for library, out in zip(libraries, folders, strict=True)
    ]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0)] * 6
    for out in map(tmp_path.joinpath, set(folders)):
        files = snapshot(out)
        del files["jarferry.json"]
        listed = {file["path"]: file["sha256"] for file in jarferry.record(out)["files"]}
        assert {path: hashlib.sha256(data).hexdigest() for path, data in files.items()} == listed


def test_a_first_pack_that_fails_leaves_no_folder(jarferry, pack):
    full = ["-e", "trace=pwrite64", "-e", "inject=pwrite64:error=ENOSPC", "-o", "trace"]
    pack(prefix=jarferry.strace(*full), expect=3)
    assert not jarferry.out.exists()
