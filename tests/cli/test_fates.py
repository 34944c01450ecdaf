"""What ships, where, and why."""

import hashlib
import shutil
import zipfile

import pytest

from support import jars
from support.command import snapshot


def library(member=""):
    return jars.classes(f"package text; public class Words {{ {member} }}")


@pytest.fixture
def spark_home(tmp_path):
    own = library() | {"text/stop-words.txt": "the"}
    return jars.tiny_spark(tmp_path / "spark", {"text-1.0.jar": own})


def fates(jarferry):
    return {jar["source"]: jar["fate"] for jar in jarferry.record()["jars"]}


def test_the_outputs_and_their_record(jarferry, pack, spark_home, tmp_path):
    released = jars.jar(tmp_path / "a-1.jar", {"a": "a"})
    pack(released, jars.jar(tmp_path / "b-2-SNAPSHOT.jar", {"b": "b"}))

    record, files = jarferry.record(), snapshot(jarferry.out)
    (archive,), (modules,) = (jarferry.out.glob(f"{x}-*.zip") for x in ("spark-libs", "modules"))
    assert files.keys() == {
        *("app-1.0.jar", "lib/a-1.jar", "modules/b-2-SNAPSHOT.jar", archive.name, modules.name),
        *("spark-defaults.conf", "jarferry.json"),
    }
    del files["jarferry.json"]
    digests = {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
    assert {file["path"]: file["sha256"] for file in record["files"]} == digests
    assert record["format"] == 1
    assert (record["spark"]["version"], record["spark"]["scala"]) == ("3.5.5", "2.12.18")
    assert all(jar["reason"] for jar in record["jars"])

    assert jars.read(archive) == snapshot(spark_home / "jars") | {
        "lib/a-1.jar": released.read_bytes()
    }
    assert list(jars.read(modules)) == ["b-2-SNAPSHOT.jar"]
    with zipfile.ZipFile(archive) as opened:
        assert {entry.compress_type for entry in opened.infolist()} == {zipfile.ZIP_STORED}
    assert (jarferry.out / "lib/a-1.jar").stat().st_nlink == 1


def test_spark_supplies_by_contents_and_not_by_name(jarferry, pack, spark_home, tmp_path):
    pack(
        shutil.copy(spark_home / "jars/text-1.0.jar", tmp_path / "renamed.jar"),
        jars.jar(tmp_path / "text-0.9.jar", library("int old;"), {"META-INF/LICENSE": "x"}),
        jars.jar(tmp_path / "other-words.jar", library(), {"text/stop-words.txt": "der"}),
        jars.jar(tmp_path / "text-1.0.jar", jars.classes("package mine; public class Text {}")),
        jars.jar(tmp_path / "spark-sql-kafka-0-10_2.12-3.5.5.jar", {"kafka.properties": ""}),
    )
    assert fates(jarferry) == {
        "renamed.jar": "supplied",
        "text-0.9.jar": "supplied",
        "other-words.jar": "lib",
        "text-1.0.jar": "lib",
        "spark-sql-kafka-0-10_2.12-3.5.5.jar": "lib",
    }


def test_all_of_spark_on_the_class_path_is_left_out(jarferry, pack, spark_home):
    assert "5 jars that Spark supplies" in pack(f"{spark_home}/jars/*").stdout
    assert not (jarferry.out / "lib").exists()


def test_another_build_of_the_same_spark_is_left_out(jarferry, pack, spark_home, tmp_path):
    core = jars.read(spark_home / "jars/spark-core_2.12-3.5.5.jar")
    stamp = {"spark-version-info.properties": "version=3.5.5\ndate=another day\n"}
    pack(jars.jar(tmp_path / "core.jar", core, stamp))
    assert fates(jarferry) == {"core.jar": "supplied"}


def test_exclude_and_keep(jarferry, pack, spark_home, tmp_path):
    repository = tmp_path / ".m2/repository"
    lombok = jars.jar(repository / "org/projectlombok/lombok/1.18/lombok-1.18.jar", {"l": "l"})
    by_name = [jars.jar(tmp_path / f"{name}-1.jar", {name: name}) for name in ("junit", "json")]
    (tmp_path / "jarferry.ini").write_text(
        "[dependencies]\nexclude = org.projectlombok:*, j*.jar, nothing\nkeep = text-*\n  json*\n"
    )
    summary = pack(lombok, *by_name, spark_home / "jars/text-1.0.jar").stdout
    assert fates(jarferry) == {
        "lombok-1.18.jar": "excluded",
        "junit-1.jar": "excluded",
        "json-1.jar": "lib",
        "text-1.0.jar": "lib",
    }
    assert "exclude = nothing matches no jar" in summary


def test_what_else_a_class_path_holds(jarferry, pack, tmp_path):
    files = jars.folder(tmp_path / "in", {"bom-1.pom": "<project/>", "libfast.so": "\x7fELF"})
    twice = jars.jar(tmp_path / "a.jar", {"a": "a"})
    pack(
        files / "bom-1.pom",
        files / "libfast.so",
        jars.folder(tmp_path / "classes", jars.classes("package mine; public class Text {}")),
        tmp_path / "build/resources/main",
        jars.jar(tmp_path / "core/target/core-1.0.jar", {"c": "c"}),
        twice,
        shutil.copy(twice, tmp_path / "copy.jar"),
    )
    assert fates(jarferry) == {
        "bom-1.pom": "skipped",
        "libfast.so": "native",
        "classes.jar": "module",
        "main": "skipped",
        "core-1.0.jar": "module",
        "a.jar": "lib",
        "copy.jar": "duplicate",
    }
    assert "mine/Text.class" in jars.read(jarferry.out / "modules/classes.jar")


def test_an_edit_leaves_the_big_archive_unread_and_untouched(jarferry, pack, app, tmp_path):
    released = jars.jar(tmp_path / "a-1.jar", {"a": "a"})
    module = jars.folder(tmp_path / "core", {"c": "before"})
    jarferry.settle()
    pack(released, module)
    (archive,), (modules,) = (jarferry.out.glob(f"{x}-*.zip") for x in ("spark-libs", "modules"))
    before = archive.stat()

    jars.folder(module, {"c": "after!"})
    jars.jar(app, jars.main_class(), {"edited": "yes"})
    trace = tmp_path / "trace"
    pack(released, module, prefix=jarferry.strace("-e", "trace=open,openat", "-o", trace))

    assert archive.name not in trace.read_text()
    assert "app-1.0.jar" in trace.read_text()
    assert archive.stat().st_ctime_ns == before.st_ctime_ns
    assert not modules.exists()
    assert jars.read(jarferry.out / "modules/core.jar")["c"] == b"after!"
    assert "edited" in jars.read(jarferry.out / "app-1.0.jar")


def test_a_dependency_change_replaces_the_archive(jarferry, pack, tmp_path):
    pack(jars.jar(tmp_path / "a-1.jar", {"a": "1"}))
    (old,) = jarferry.out.glob("spark-libs-*.zip")
    pack(jars.jar(tmp_path / "a-2.jar", {"a": "2"}))
    (new,) = jarferry.out.glob("spark-libs-*.zip")
    assert new != old
    assert list(snapshot(jarferry.out / "lib")) == ["a-2.jar"]
