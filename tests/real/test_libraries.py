"""The verdict on real libraries, held against what real Spark does with them."""

import re

import pytest

from support import jars, libraries, maven
from support.libraries import CONFLICTS, SOUND
from support.spark import SPARKS

# Isolation would repair a conflict, and hide a false alarm.
AS_GIVEN = ["--set", "dependencies.isolate=none", "--set", "spark.java=17"]


@pytest.fixture(scope="module")
def built():
    return libraries.build()


def inputs(built, case):
    class_path = maven.join(built.class_path(case))
    return [built.jar(case.name), "--class-path", class_path, "--spark-home", case.spark.home]


@pytest.mark.parametrize("spark", SPARKS, ids=str)
def test_jobs_that_run_on_spark_get_no_error(jarferry, built, spark, tmp_path):
    cases = [case for case in SOUND if case.spark == spark]
    thin_jars = []
    for case in cases:
        out = tmp_path / case.name
        arguments = [*inputs(built, case), *AS_GIVEN, "--set", "spark.layout=jars", "--out", out]
        result = jarferry.json("pack", *arguments)
        assert result["reached_classes"] > 1
        for archive in out.glob("*.zip"):
            archive.unlink()
        thin_jars.append(f"{case}={out / result['application']['jar']}")

    run = spark.run_local(built.jar("Runner"), *thin_jars)
    assert run.stdout.splitlines() == [f"{case}: {case.expected}" for case in cases], run.stderr


@pytest.mark.parametrize("case", CONFLICTS, ids=str)
def test_a_conflict_is_found_and_its_fat_jar_fails(jarferry, built, case, tmp_path):
    findings = jarferry.json("check", *inputs(built, case), *AS_GIVEN, expect=1)["findings"]
    named = [each for each in findings if each["name"] == case.expected]
    assert named, [each["name"] for each in findings]
    assert (named[0]["severity"], named[0]["conflict"]) == ("error", True)
    assert named[0]["path"][0].replace("$", "") == f"{case}.main"

    members = [*map(jars.read, reversed(built.class_path(case))), jars.read(built.jar(case.name))]
    fat = jars.jar(tmp_path / "fat.jar", *members)
    alone = jars.java("-jar", fat)
    assert alone.returncode == 0, alone.stderr
    run = case.spark.run_local(fat)
    thrown = re.search(r"NoSuchMethodError: (.*)", run.stderr)
    assert thrown, run.stderr
    owner, _, method = case.expected.partition(":")[2].rpartition(".")
    assert owner in thrown[1]
    assert f"{method}(" in thrown[1]
