"""Only files that jarferry wrote are ever replaced or removed."""

import shutil

import pytest

from support import jars
from support.command import snapshot


def test_the_users_files_stay(jarferry, pack, tmp_path):
    own = {"notes.txt": b"1", "lib/mine.jar": b"2", "spark-libs-0123456789abcdef.zip": b"3"}
    jars.folder(jarferry.out, own)
    pack(jars.jar(tmp_path / "a-1.jar", {"a": "1"}))
    pack()
    assert snapshot(jarferry.out).items() >= own.items()
    assert not (jarferry.out / "lib/a-1.jar").exists()


@pytest.mark.parametrize(
    "name", ["spark-defaults.conf", "app-1.0.jar", "lib/a-1.jar", "lib", "jarferry.json"]
)
def test_a_file_in_the_way_is_not_replaced(jarferry, pack, tmp_path, name):
    jars.folder(jarferry.out, {name: "mine"})
    message = pack(jars.jar(tmp_path / "a-1.jar", {"a": "1"}), expect=2).stderr
    assert f"out/{name}" in message
    assert snapshot(jarferry.out) == {name: b"mine"}


def test_an_input_is_never_an_output(jarferry, pack, app, tmp_path):
    before = app.read_bytes()
    assert "an input cannot" in pack(options=["--out", "."], expect=2).stderr
    assert app.read_bytes() == before

    library = jars.jar(tmp_path / "a-1.jar", {"a": "1"})
    jarferry.out.joinpath("lib").mkdir(parents=True)
    inside = shutil.copy(library, jarferry.out / "lib")
    assert "an input cannot" in pack(inside, expect=2).stderr


def test_a_damaged_output_is_repaired(jarferry, pack, tmp_path):
    library = jars.jar(tmp_path / "a-1.jar", {"a": "1"})
    pack(library)
    expected = snapshot(jarferry.out)
    (archive,) = jarferry.out.glob("spark-libs-*.zip")
    archive.write_bytes(archive.read_bytes()[::-1])
    (jarferry.out / "lib/a-1.jar").unlink()
    pack(library)
    assert snapshot(jarferry.out) == expected


def test_edits_to_the_fragment_are_kept_beside_it(jarferry, pack):
    pack()
    fragment = jarferry.out / "spark-defaults.conf"
    written = fragment.read_text()
    fragment.write_text(written + "spark.yarn.queue mine\n")

    summary = pack().stdout

    (kept,) = jarferry.out.glob("spark-defaults.conf.edited-*")
    assert kept.read_text() == written + "spark.yarn.queue mine\n"
    assert kept.name in summary
    assert fragment.read_text() == written


def test_a_record_cannot_name_a_file_outside_its_folder(jarferry, pack, tmp_path):
    library = jars.jar(tmp_path / "a-1.jar", {"a": "1"})
    pack(library)
    record = jarferry.out / "jarferry.json"
    record.write_text(record.read_text().replace("lib/a-1.jar", "../a-1.jar"))
    assert "damaged" in pack(expect=2).stderr
    assert library.exists()
