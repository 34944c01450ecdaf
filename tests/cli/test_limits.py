"""Past a limit the refusal is quick and clear. Each run has a cap on memory and processor time."""

import gzip
import struct
import tarfile
import zipfile

import pytest

from support import jars
from support.command import SANITIZERS

CAP_MB = 400


@pytest.fixture
def refusal(jarferry, pack):
    # ASan reserves terabytes of addresses, so it has to enforce the cap itself.
    is_sanitized = b"__asan_init" in jarferry.binary.read_bytes()
    prefix = ["prlimit", "--cpu=20", *([] if is_sanitized else [f"--data={CAP_MB << 20}"])]
    env = {"ASAN_OPTIONS": f"{SANITIZERS['ASAN_OPTIONS']}:hard_rss_limit_mb={CAP_MB}"}

    def run(*class_path, options=()):
        message = pack(*class_path, options=options, prefix=prefix, env=env, expect=2).stderr
        assert not jarferry.out.exists()
        return message

    return run


def state_sizes(path, size):
    """Makes the directory claim this size for every entry."""
    head, *records = path.read_bytes().split(b"PK\1\2")
    records = [record[:20] + struct.pack("<I", size) + record[24:] for record in records]
    path.write_bytes(b"PK\1\2".join([head, *records]))
    return path


def test_a_jar_that_expands_too_far(refusal, tmp_path):
    bomb = state_sizes(jars.jar(tmp_path / "bomb.jar", dict.fromkeys("abcde", "0")), 0xFFFFFFF0)
    assert "bomb.jar: expands past the limit of 16384 MiB" in refusal(bomb)


@pytest.mark.parametrize("name", [jars.MANIFEST, "demo/App.class"])
def test_an_entry_too_large_to_parse(refusal, app, name):
    with zipfile.ZipFile(app, "w", zipfile.ZIP_DEFLATED) as jar, jar.open(name, "w") as entry:
        for _ in range(65):
            entry.write(bytes(1 << 20))
    assert f"entry {name} is over the limit of 64 MiB" in refusal()


def test_an_entry_larger_than_it_claims(refusal, app):
    state_sizes(jars.jar(app, {"demo/App.class": bytes(50 << 20)}), 100)
    assert "demo/App.class is corrupt" in refusal()


def test_too_many_entries(refusal, tmp_path):
    count = 3_000_000
    local, rest = jars.jar(tmp_path / "many.jar", {"a": ""}).read_bytes().split(b"PK\1\2")
    directory = (b"PK\1\2" + rest[:-22]) * count
    end = struct.pack("<4sQ12xQQQQ", b"PK\6\6", 44, count, count, len(directory), len(local))
    end += struct.pack("<4s4xQI", b"PK\6\7", len(local) + len(directory), 1)
    end += b"PK\5\6" + bytes(4) + b"\xff" * 12 + bytes(2)
    (tmp_path / "many.jar").write_bytes(local + directory + end)
    assert "many.jar: over the limit of 1000000 entries" in refusal(tmp_path / "many.jar")


def test_too_many_jars(refusal, tmp_path):
    jars.jar(tmp_path / "a.jar", {"a": "a"})
    (tmp_path / "list").write_text("a.jar\n" * 3_000_000)
    assert "over the limit of 20000 entries" in refusal("@list")


def test_a_tarball_that_expands_too_far(refusal, tmp_path):
    entry = tarfile.TarInfo("spark/jars/spark-core_2.12-3.5.5.jar")
    entry.size = 1 << 40
    (tmp_path / "bomb.tgz").write_bytes(gzip.compress(entry.tobuf() + bytes(1 << 20)))
    assert "bomb.tgz: expands past the limit" in refusal(options=["--spark-home", "bomb.tgz"])


@pytest.mark.parametrize("option", ["--config=/dev/zero", "--class-path=@/dev/zero"])
def test_text_that_never_ends(refusal, option):
    assert "over the limit of 32 MiB" in refusal(options=[option])


def test_a_line_too_long(refusal, tmp_path):
    (tmp_path / "jarferry.ini").write_text("[conf]\nspark.a = " + "x" * (2 << 20))
    assert "jarferry.ini:2: the line is over the limit" in refusal()
