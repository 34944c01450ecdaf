"""verify: an output folder against its record, and hand-made archives against what YARN needs."""

import io
import os
import subprocess
import warnings
import zipfile

import pytest

from support import jars


@pytest.fixture
def packed(jarferry, pack, tmp_path):
    pack(jars.jar(tmp_path / "util-1.0.jar", {"util.txt": "text"}))
    return jarferry.out


def flip_a_bit(file, offset):
    """Keeps the size and the modification time."""
    before, data = file.stat(), bytearray(file.read_bytes())
    data[offset] ^= 1
    file.write_bytes(data)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_fresh_output_and_its_archive_are_sound(jarferry, packed):
    assert jarferry.json("verify", packed) == {
        "ok": True,
        "files": len(jarferry.record()["files"]),
        "problems": [],
        "warnings": [],
    }
    (archive,) = packed.glob("spark-libs-*.zip")
    assert "is a sound spark.yarn.archive" in jarferry("verify", archive).stdout
    assert jarferry("verify", "--quiet", packed).stdout == ""


def test_every_damaged_file_is_named(jarferry, packed):
    jarferry("verify", packed)
    (archive,) = packed.glob("spark-libs-*.zip")
    flip_a_bit(archive, 100)
    (packed / "lib/util-1.0.jar").unlink()
    (packed / "app-1.0.jar").write_bytes(b"PK")
    (packed / "spark-defaults.conf").unlink()
    os.mkfifo(packed / "spark-defaults.conf")

    message = jarferry("verify", "--quiet", packed, expect=1).stderr
    assert f"{archive.name} has changed" in message
    assert "lib/util-1.0.jar is missing" in message
    assert "app-1.0.jar has 2 bytes" in message
    assert "spark-defaults.conf is not a file" in message
    assert len(jarferry.json("verify", packed, expect=1)["problems"]) == 4


def test_a_jar_dropped_into_lib_gets_a_note(jarferry, packed):
    (packed / "lib/extra.jar").touch()
    (packed / ".DS_Store").touch()
    (note,) = jarferry.json("verify", packed)["warnings"]
    assert note.startswith("lib/extra.jar is not in the record")


@pytest.mark.parametrize(
    ("name", "cause"),
    [(".", "no jarferry.json"), ("absent.zip", "No such file"), ("job.tar.gz", "unpack a bundle")],
)
def test_what_cannot_be_verified_is_bad_input(jarferry, name, cause):
    assert cause in jarferry("verify", name, expect=2).stderr


@pytest.fixture
def members(spark_home):
    return {jar.name: jar.read_bytes() for jar in sorted(spark_home.glob("jars/*.jar"))}


class Pipe(io.BytesIO):
    """zipfile writes data descriptors where it cannot seek."""

    def seek(self, *_):
        raise OSError


def zipped(members, method=zipfile.ZIP_STORED, sink=io.BytesIO, zip64=False):
    stream = sink()
    with zipfile.ZipFile(stream, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members.items() if isinstance(members, dict) else members:
            with archive.open(name, "w", force_zip64=zip64) as entry:
                entry.write(content)
    return stream.getvalue()


def without(members, prefix):
    return {name: content for name, content in members.items() if not name.startswith(prefix)}


def flipped(data, offset):
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]


SOUND = {
    "stored": zipped,
    "deflated": lambda m: zipped(m, zipfile.ZIP_DEFLATED),
    "deflated to a pipe": lambda m: zipped(m, zipfile.ZIP_DEFLATED, Pipe),
    "zip64": lambda m: zipped(m, zip64=True),
    "zip64 to a pipe": lambda m: zipped(m, zipfile.ZIP_DEFLATED, Pipe, zip64=True),
    "names from find": lambda m: zipped({f"./{name}": data for name, data in m.items()}),
    "made on macOS": lambda m: zipped(m | {"__MACOSX/._a.jar": b"attributes"}),
}

BROKEN = {
    "there is no Spark in it": lambda m: zipped(without(m, "spark-")),
    "in a subfolder (jars/spark-core": lambda m: zipped({f"jars/{k}": v for k, v in m.items()}),
    "holds YARN's ApplicationMaster": lambda m: zipped(without(m, "spark-yarn")),
    "scala-library is not": lambda m: zipped(without(m, "scala")),
    "in several jars": lambda m: zipped(m | {"old.jar": m["spark-core_2.12-3.5.5.jar"]}),
    "with a data descriptor": lambda m: zipped(m, sink=Pipe),
    "cut off": lambda m: zipped(m)[:-200],
    "does not match its checksum": lambda m: flipped(zipped(m), 100),
    "contradicts the zip's directory": lambda m: flipped(zipped(m), 14),
    "by method 12": lambda m: zipped(m, zipfile.ZIP_BZIP2),
    "does not start as a zip": lambda m: b"#!/bin/sh\n" + zipped(m),
    "the file is empty": lambda m: b"",
    "the zip is empty": lambda m: zipped({}),
    "leads out": lambda m: zipped(m | {"../notes.txt": b""}),
    "page.jar": lambda m: zipped(m | {"page.jar": b"<html>Not found</html>"}),
}


@pytest.mark.parametrize("kind", SOUND)
def test_archives_that_yarn_accepts(jarferry, members, tmp_path, kind):
    (tmp_path / "spark.zip").write_bytes(SOUND[kind](members))
    assert jarferry.json("verify", "spark.zip")["problems"] == []


@pytest.mark.parametrize("cause", BROKEN)
def test_archives_that_stop_yarn(jarferry, members, tmp_path, cause):
    (tmp_path / "spark.zip").write_bytes(BROKEN[cause](members))
    (problem,) = jarferry.json("verify", "spark.zip", expect=1)["problems"]
    assert cause in problem


def test_what_depends_on_the_cluster_is_only_a_note(jarferry, members, tmp_path):
    entries = [*without(members, "hadoop").items(), *[("größe.txt", b"")] * 2]
    (tmp_path / "spark.zip").write_bytes(zipped(entries))
    notes = "\n".join(jarferry.json("verify", "spark.zip")["warnings"])
    assert all(part in notes for part in ("Hadoop's client", "ASCII", "twice"))


def test_archives_from_the_usual_tools(jarferry, spark_home, tmp_path):
    jar_tool = jars.JAVA.with_name("jar")
    subprocess.run([jar_tool, "c0f", "libs.jar", "-C", "spark/jars", "."], cwd=tmp_path, check=True)
    jarferry("verify", "libs.jar")
    (tmp_path / "libs.jar").rename(tmp_path / "libs")
    assert "rename the file" in jarferry("verify", "libs", expect=1).stderr

    (spark_home / "jars/link.jar").symlink_to("scala-library-2.12.18.jar")
    subprocess.run(["zip", "-qry", "../../links.zip", "."], cwd=spark_home / "jars", check=True)
    assert "link.jar is a symbolic link" in jarferry("verify", "links.zip", expect=1).stderr
