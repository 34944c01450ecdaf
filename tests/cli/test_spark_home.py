"""Where Spark comes from."""

import io
import tarfile

import pytest

from support import jars
from support.command import snapshot


@pytest.fixture
def expected(jarferry, pack, tmp_path):
    pack(options=["--out", "expected"])
    return snapshot(tmp_path / "expected")


@pytest.fixture
def tarball(spark_home, tmp_path):
    with tarfile.open(tmp_path / "spark.tgz", "w:gz") as archive:
        archive.add(spark_home, "spark-3.5.5-bin-hadoop3")
    return tmp_path / "spark.tgz"


def test_versions_are_read_from_the_jars(jarferry, app, tmp_path):
    home = jars.tiny_spark(tmp_path / "spark-3", version="4.1.0-preview2", scala="2.13.16")
    spark = jarferry.json("pack", app, "--spark-home", home)["spark"]
    assert (spark["version"], spark["scala"]) == ("4.1.0-preview2", "2.13.16")


def test_a_tarball_is_unpacked_once(jarferry, app, tarball, expected):
    jarferry("pack", app, "--spark-home", tarball)
    (unpacked,) = jarferry.cache.rglob("spark-core_*.jar")
    before = unpacked.stat().st_ctime_ns
    jarferry("pack", app, "--spark-home", tarball)
    assert unpacked.stat().st_ctime_ns == before
    assert snapshot(jarferry.out) == expected


def test_a_damaged_unpacked_copy_is_replaced(jarferry, app, tarball, expected):
    jarferry("pack", app, "--spark-home", tarball, "--out", "first")
    (unpacked,) = jarferry.cache.rglob("scala-library-*.jar")
    jars.jar(unpacked, {"something": "else"})
    jarferry("pack", app, "--spark-home", tarball)
    assert snapshot(jarferry.out) == expected


def test_a_cut_off_tarball_is_refused(jarferry, app, tarball):
    tarball.write_bytes(tarball.read_bytes()[:700])
    assert "spark.tgz" in jarferry("pack", app, "--spark-home", tarball, expect=2).stderr


@pytest.mark.parametrize("kind", ["parent", "absolute", "link"])
def test_no_tarball_entry_writes_outside_its_folder(jarferry, app, spark_home, tmp_path, kind):
    outside = tmp_path / "outside"
    outside.mkdir()
    names = {
        "parent": "spark/" + "../" * 30 + f"{outside}/x.jar",
        "absolute": f"{outside}/x.jar",
        "link": "spark/bin/link/x.jar",
    }
    with tarfile.open(tmp_path / "spark.tar", "w") as archive:
        archive.add(spark_home, "spark")
        if kind == "link":
            link = tarfile.TarInfo("spark/bin/link")
            link.type, link.linkname = tarfile.SYMTYPE, str(outside)
            archive.addfile(link)
        entry = tarfile.TarInfo(names[kind])
        entry.size = 1
        archive.addfile(entry, io.BytesIO(b"x"))
    result = jarferry("pack", app, "--spark-home", "spark.tar", expect=None)
    assert result.returncode in (0, 2), result.stderr
    assert list(outside.iterdir()) == []


def test_a_vendors_links_are_followed(jarferry, app, spark_home, tmp_path, expected):
    links = tmp_path / "parcel/lib/spark/jars"
    links.mkdir(parents=True)
    for jar in (spark_home / "jars").iterdir():
        (links / jar.name).symlink_to(f"../../../../spark/jars/{jar.name}")
    (links / "removed.jar").symlink_to("nowhere.jar")
    jarferry("pack", app, "--spark-home", links.parent)
    assert snapshot(jarferry.out) == expected


@pytest.mark.parametrize("home", [".", "lib/python3.11/site-packages/pyspark"])
def test_spark_submit_on_the_path(jarferry, app, tmp_path, expected, home):
    prefix = jars.folder(tmp_path / "prefix [1]", {"bin/spark-submit": "#!/bin/sh\n"})
    (prefix / "bin/spark-submit").chmod(0o755)
    jars.tiny_spark(prefix / home)
    jarferry("pack", app, env={"PATH": str(prefix / "bin")})
    assert snapshot(jarferry.out) == expected


def test_the_option_then_the_settings_then_the_environment(jarferry, app, tmp_path):
    option, setting, variable = (
        jars.tiny_spark(tmp_path / version, version=version)
        for version in ("3.5.1", "3.5.2", "3.5.3")
    )

    def found(*options):
        result = jarferry.json("check", app, *options, env={"SPARK_HOME": str(variable)})
        return result["spark"]["version"]

    assert found() == "3.5.3"
    (tmp_path / "jarferry.ini").write_text(f"[spark]\nhome = {setting.name}\n")
    assert found() == "3.5.2"
    assert found("--spark-home", option) == "3.5.1"
