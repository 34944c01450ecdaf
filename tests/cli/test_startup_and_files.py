"""What pack does with start-up jars, native libraries, [files] and [archives]."""

import pytest

from support import jars

EARLY = "--set=conf.spark.serializer=early.Early"


@pytest.fixture
def libraries(tmp_path):
    """early refers to needed, and both hold a class of Spark's. Nothing refers to late."""
    classes = jars.classes(
        "package early; public class Early { Object o = new needed.Needed(); }",
        "package needed; public class Needed {}",
        "package late; public class Late {}",
        "package org.apache.spark; public class SparkContext { int patched; }",
    )
    spark_class = classes["org/apache/spark/SparkContext.class"]
    hiding = {
        "early": {"org/apache/spark/SparkContext.class": spark_class},
        "needed": {"META-INF/versions/9/org/apache/spark/SparkContext.class": spark_class},
        "late": {},
    }
    return [
        jars.jar(
            tmp_path / f"{name}-1.jar",
            {key: value for key, value in classes.items() if key.startswith(name)},
            extra,
            manifest={"Multi-Release": "true"},
        )
        for name, extra in hiding.items()
    ]


def fates(jarferry):
    return {jar["source"]: jar["fate"] for jar in jarferry.record()["jars"]}


@pytest.mark.parametrize("option", [EARLY, "--set=dependencies.startup=early-*"])
def test_a_start_up_jar_brings_what_it_needs_and_hides_nothing(jarferry, pack, libraries, option):
    pack(*libraries, options=[option])
    expected = {"early-1.jar": "startup", "needed-1.jar": "startup", "late-1.jar": "lib"}
    assert fates(jarferry) == expected
    (archive,) = jarferry.out.glob("spark-libs-*.zip")
    assert {"early-1.jar", "needed-1.jar", "lib/late-1.jar"} <= jars.read(archive).keys()
    for name in ("early", "needed"):
        shipped = jars.read(jarferry.out / f"lib/{name}-1.jar")
        assert [key for key in shipped if key.endswith(".class")] == [
            f"{name}/{name.title()}.class"
        ]
    assert (jarferry.out / "lib/late-1.jar").read_bytes() == libraries[2].read_bytes()
    jarferry("verify", "out")


def test_the_sites_setting_counts_too(jarferry, pack, libraries, spark_home):
    jars.folder(spark_home, {"conf/spark-defaults.conf": "spark.shuffle.manager needed.Needed"})
    pack(*libraries)
    assert [name for name, fate in fates(jarferry).items() if fate == "startup"] == ["needed-1.jar"]


def test_a_class_of_the_application_brings_every_jar(jarferry, pack, app, libraries):
    early, *others = libraries
    jars.jar(app, jars.main_class(), {"early/Early.class": jars.read(early)["early/Early.class"]})
    pack(*others, options=[EARLY, "--set=spark.layout=split"])
    conf = jarferry.json("conf", "out", "--deploy-mode", "cluster")["conf"]
    class_path = "modules/startup-app-1.0.jar:lib/needed-1.jar:lib/late-1.jar"
    assert (
        conf["spark.executor.extraClassPath"] == conf["spark.driver.extraClassPath"] == class_path
    )
    assert "early/Early.class" in jars.read(jarferry.out / "modules/startup-app-1.0.jar")
    jarferry("verify", "out")


def test_native_libraries_keep_their_names(jarferry, pack, tmp_path):
    jars.folder(tmp_path, {"libstdc++.so.6": "c", "libx.so": "x", "other/libx.so": "y"})
    pack(tmp_path / "libx.so", options=["--set=dependencies.native=libstdc++.so.6"])
    (archive,) = jarferry.out.glob("native-*.zip")
    assert jars.read(archive) == {"libstdc++.so.6": b"c", "libx.so": b"x"}
    result = pack(tmp_path / "libx.so", tmp_path / "other/libx.so", expect=2)
    assert "different native libraries of one name" in result.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["files.a=missing"], "cannot open"),
        (["files.a=folder"], "goes under [archives]"),
        (["archives.a=folder/file"], "Spark unpacks only"),
        (["files.a=folder/file", "archives.a=folder"], "has that name too"),
        (["archives.lib=folder"], "needs that name"),
        (["files.__app__.jar=folder/file"], "needs that name"),
    ],
)
def test_files_that_cannot_ship(pack, libraries, tmp_path, settings, cause):
    jars.folder(tmp_path, {"folder/file": ""})
    result = pack(libraries[2], options=[f"--set={each}" for each in settings], expect=2)
    assert cause in result.stderr
