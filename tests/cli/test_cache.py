"""The cache changes nothing but speed."""

import os
import random
import shutil

import pytest

from support import jars
from support.command import snapshot


def rewrite_in_place(path, data):
    with open(path, "r+b") as file:
        file.write(data)


def rename_over(path, data):
    path.with_suffix(".new").write_bytes(data)
    path.with_suffix(".new").replace(path)


def turn_into_a_link(path, data):
    path.with_suffix(".target").write_bytes(data)
    path.unlink()
    path.symlink_to(path.with_suffix(".target"))


@pytest.mark.parametrize("replace", [rewrite_in_place, rename_over, turn_into_a_link])
@pytest.mark.parametrize("place", ["a.jar", "spark/jars/a.jar"])
def test_a_jar_replaced_with_its_size_and_time_is_noticed(jarferry, pack, tmp_path, replace, place):
    jar = jars.jar(tmp_path / place, {"id": "old"})
    class_path = [jar] if place == "a.jar" else []
    new = jars.jar(tmp_path / "other.jar", {"id": "new"}).read_bytes()
    before = jar.stat()
    assert len(new) == before.st_size
    jarferry.settle()
    pack(*class_path)

    replace(jar, new)
    os.utime(jar, ns=(before.st_atime_ns, before.st_mtime_ns))
    pack(*class_path)

    (archive,) = jarferry.out.glob("spark-libs-*.zip")
    assert new in jars.read(archive).values()


def test_a_change_that_a_spark_jars_directory_does_not_show_is_noticed(jarferry, pack, spark_home):
    jar = jars.jar(spark_home / "jars/a.jar", {"id": "sound"})
    sound = jar.read_bytes()
    rewrite_in_place(jar, sound[:33] + b"\xff" + sound[34:])
    jarferry.settle()
    pack()
    rewrite_in_place(jar, sound)
    pack()
    (archive,) = jarferry.out.glob("spark-libs-*.zip")
    assert jars.read(archive)["a.jar"] == sound


def cut_in_half(path, _):
    os.truncate(path, path.stat().st_size // 2)


def flip_a_byte(path, chance):
    data = bytearray(path.read_bytes())
    if data:
        data[chance.randrange(len(data))] ^= 0xFF
    path.write_bytes(data)


def make_a_folder(path, _):
    path.unlink()
    path.mkdir()


def make_its_folder_a_file(path, _):
    if path.parent.name != "jarferry" and path.parent.is_dir():
        shutil.rmtree(path.parent)
        path.parent.touch()


@pytest.mark.parametrize(
    "damage", [cut_in_half, flip_a_byte, make_a_folder, make_its_folder_a_file]
)
def test_a_damaged_cache_is_rebuilt(jarferry, pack, tmp_path, damage):
    inputs = [jars.jar(tmp_path / "a.jar", {"a": "a"}), jars.folder(tmp_path / "core", {"c": "c"})]
    jarferry.settle()
    pack(*inputs, options=["--out", "expected"])
    files = [jarferry.cache / name for name in snapshot(jarferry.cache)]
    assert len(files) > 5
    chance = random.Random(7)
    for file in files:
        damage(file, chance)

    pack(*inputs)

    assert snapshot(jarferry.out) == snapshot(tmp_path / "expected")
    assert all(path.is_file() for path in jarferry.cache.glob("index/*"))


def test_deleting_the_cache_leaves_the_output_untouched(jarferry, pack, tmp_path):
    library = jars.jar(tmp_path / "a.jar", {"a": "a"})
    pack(library)
    shutil.rmtree(jarferry.cache)
    assert jarferry.json("pack", *pack.arguments(library))["written"] == []


def test_a_read_only_cache(jarferry, pack, tmp_path):
    module = jars.folder(tmp_path / "core", {"c": "c"})
    pack(module, options=["--out", "expected"])
    folders = [jarferry.cache, *filter(os.path.isdir, jarferry.cache.rglob("*"))]
    for folder in folders:
        folder.chmod(0o555)
    before = snapshot(jarferry.cache)
    (tmp_path / "tmp").mkdir()
    obey_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    pack(module, prefix=obey_modes, env={"TMPDIR": str(tmp_path / "tmp")})

    assert snapshot(jarferry.out) == snapshot(tmp_path / "expected")
    assert snapshot(jarferry.cache) == before
    assert list((tmp_path / "tmp").iterdir()) == []
    for folder in folders:
        folder.chmod(0o755)


def test_the_cache_prunes_itself(jarferry, pack, tmp_path):
    chance = random.Random(1)
    for _ in range(8):
        module = jars.folder(tmp_path / "core", {"data": chance.randbytes(1 << 20)})
        pack(module, env={"JARFERRY_CACHE_MB": "4"})
        assert sum(map(len, snapshot(jarferry.cache).values())) <= 4 << 20
    assert snapshot(jarferry.cache)
