"""bundle: one reproducible tarball of an output folder."""

import os
import resource
import shutil
import signal
import subprocess
import tarfile

import pytest

from support import jars
from support.command import snapshot

LONG_NAME = "a-library-with-a-name-that-no-plain-tar-header-holds" * 2 + "-1.0.jar"


@pytest.fixture
def packed(jarferry, pack, tmp_path):
    pack(jars.jar(tmp_path / LONG_NAME, {"util.txt": "text"}))
    return jarferry.out


@pytest.mark.parametrize("suffix", ["tar.gz", "tar.zst"])
def test_it_unpacks_anywhere_into_the_same_output(jarferry, packed, tmp_path, suffix):
    expected = snapshot(packed)
    (packed / "secret.txt").write_text("not in the record")
    result = jarferry.json("bundle", packed, "--out", f"re lease/{{name}}.{suffix}")
    assert result["bundle"] == f"re lease/app-1.0.{suffix}"
    shutil.rmtree(packed)

    place = tmp_path / "re lease"
    subprocess.run(["sha256sum", "--check", f"app-1.0.{suffix}.sha256"], cwd=place, check=True)
    subprocess.run(["tar", "-xf", f"app-1.0.{suffix}"], cwd=place, check=True)
    assert snapshot(place / "app-1.0") == expected
    jarferry("verify", place / "app-1.0")
    again = jarferry.json("bundle", place / "app-1.0", "--out", f"again.{suffix}")
    assert again["sha256"] == result["sha256"]


@pytest.mark.parametrize("suffix", ["tar.gz", "tar.zst"])
def test_the_bytes_depend_on_the_content_alone(jarferry, packed, tmp_path, suffix):
    jarferry("bundle", packed, "--out", f"first.{suffix}")
    for file in packed.rglob("*"):
        os.utime(file, (86400, 86400))
        file.chmod(0o700)
    other = {"TZ": "Asia/Kathmandu", "LC_ALL": "C", "JARFERRY_THREADS": "5"}
    jarferry("bundle", packed, "--out", f"second.{suffix}", env=other, umask=0o077)
    first, second = (tmp_path / f"{name}.{suffix}" for name in ("first", "second"))
    assert first.read_bytes() == second.read_bytes()


def test_the_tarball_holds_no_owner_and_no_clock(jarferry, packed, tmp_path):
    jarferry("bundle", packed)
    assert (tmp_path / "app-1.0.tar.gz").read_bytes()[4:8] == bytes(4)
    with tarfile.open(tmp_path / "app-1.0.tar.gz") as bundle:
        facts = {(each.uid, each.gid, each.uname, each.mtime, each.mode) for each in bundle}
    assert facts == {(0, 0, "", 318211200, 0o644), (0, 0, "", 318211200, 0o755)}


def test_a_damaged_folder_is_not_bundled(jarferry, packed, tmp_path):
    (packed / "app-1.0.jar").unlink()
    assert "app-1.0.jar is missing" in jarferry("bundle", packed, expect=1).stderr
    assert not list(tmp_path.glob("*.tar.gz*"))


def test_a_full_disk_leaves_the_last_bundle(jarferry, packed, tmp_path):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    command = ("bundle", packed, "--out", "release/job.tar.gz")
    jarferry(*command)
    before = snapshot(tmp_path / "release")
    assert "cannot write" in jarferry(*command, expect=3, preexec_fn=limit_files).stderr
    assert snapshot(tmp_path / "release") == before


def test_bad_names_are_refused(jarferry, pack, tmp_path):
    (tmp_path / "data.tar.gz").write_text("data")
    pack(options=["--set", "files.data.tar.gz=data.tar.gz"])
    assert ".tar.zst" in jarferry("bundle", "out", "--out", "job.zip", expect=2).stderr
    refusal = jarferry("bundle", "out", "--out", "out/files/data.tar.gz", expect=2)
    assert "a file of the job" in refusal.stderr
    jarferry("verify", "out")
