import hashlib
import os
import shutil
import zipfile

from support import jars
from support.command import snapshot


def test_the_same_inputs_give_the_same_bytes(jarferry, tmp_path):
    first = tmp_path / "first"
    jars.tiny_spark(first / "spark")
    jars.jar(first / "app.jar", jars.main_class())
    jars.folder(first / "core", {"b/é.txt": "b" * 999, "a.txt": "a", "Z.txt": ""})
    for number in range(20):
        jars.jar(first / f"libs/{number}.jar", {"id": str(number)})
    jars.folder(first, {"jarferry.ini": "[conf]\nspark.app.name = İstanbul\n"})
    second = shutil.copytree(first, tmp_path / "другой folder")
    for path in second.rglob("*"):
        os.utime(path, (1e9, 1e9))
        path.chmod(0o700)

    arguments = ["pack", "app.jar", "--class-path", "core:libs/*", "--spark-home", "spark"]
    jarferry(*arguments, cwd=first, umask=0o022, env={"TZ": "UTC", "JARFERRY_THREADS": "8"})
    elsewhere = {"TZ": "Asia/Kathmandu", "LC_ALL": "tr_TR.UTF-8", "JARFERRY_THREADS": "1"}
    elsewhere["XDG_CACHE_HOME"] = str(tmp_path / "another cache")
    jarferry(*arguments, cwd=second, umask=0o077, env=elsewhere)

    assert snapshot(first / "out") == snapshot(second / "out")


def test_the_order_of_the_class_path_leaves_the_archive_alone(jarferry, pack, tmp_path):
    a, b = (jars.jar(tmp_path / name / "util.jar", {name: name}) for name in "ab")
    pack(a, b)
    assert "spark-libs" not in str(jarferry.json("pack", *pack.arguments(b, a))["written"])


def test_the_archives_name_and_bytes_are_pinned(jarferry, app, tmp_path):
    """If these change, every user uploads again: raise FORMAT_VERSION and say so in NEWS."""

    def stored(path, name, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(zipfile.ZipInfo(name), text)
        return path

    folder = tmp_path / "fixed/jars"
    stored(folder / "spark-core_2.12-3.5.5.jar", "spark-version-info.properties", "version=3.5.5")
    stored(folder / "yarn.jar", "org/apache/spark/deploy/yarn/ApplicationMaster.class", "")
    stored(folder / "hadoop.jar", "org/apache/hadoop/conf/Configuration.class", "")
    library = stored(tmp_path / "a-1.jar", "a.txt", "a")
    jarferry("pack", app, "--class-path", library, "--spark-home", folder.parent)

    (archive,) = jarferry.out.glob("spark-libs-*.zip")
    assert archive.name == "spark-libs-b3c9877460dd835d.zip"
    assert hashlib.sha256(archive.read_bytes()).hexdigest() == (
        "87649a517aafcbed415d948ce47ebe6f87c89c74f2abc0e00593981640d457b2"
    )
