"""check against jdeps, the JDK's own reader of class paths."""

from collections.abc import Iterator
from pathlib import Path

from bench.harness import Bench, Side, remove
from bench.rows import Row, faster, memory
from bench.warehouse import SPARK, Warehouse
from support import example, maven, tools


def _first_check(bench: Bench, arguments: list[str | Path]) -> Side:
    cache = bench.scratch / "empty-cache"
    environment = bench.environment | {"XDG_CACHE_HOME": str(cache)}
    command = [bench.jarferry, "check", *arguments]
    return Side("first check", command, env=environment, after=lambda: remove(cache))


def _jdeps(bench: Bench, jar: Path, class_path: list[Path]) -> Side:
    """It follows classes from the job's jar, as check does, and tells only of missing ones."""
    options = ["--multi-release", "17", "--ignore-missing-deps", "--recursive", "-summary"]
    libraries = maven.join(SPARK.jars + class_path)
    command: list[str | Path] = [tools.jdk("jdeps"), *options, "--class-path", libraries, jar]
    return Side("jdeps", command, stdout=bench.scratch / "jdeps.txt", runs=2, warm_up=False)


def bench_few_dependencies(bench: Bench) -> Iterator[Row]:
    job = example.build(SPARK)
    ours, jdeps = bench.compare(
        _first_check(bench, [*job.pack_arguments, "--spark-home", SPARK.home]),
        _jdeps(bench, job.jar, job.class_path),
    )
    yield faster("First check, the example", ours, jdeps, times=10)


def bench_many_dependencies(bench: Bench) -> Iterator[Row]:
    job = Warehouse(bench.scratch / "job")
    check: list[str | Path] = [bench.jarferry, "check", *job.pack_arguments]
    first, call, jdeps = bench.compare(
        _first_check(bench, job.pack_arguments),
        Side("check, new call", check, before=job.add_call),
        _jdeps(bench, job.jar, job.class_path),
    )
    size = f"{sum(jar.stat().st_size for jar in job.class_path) / 1e6:.0f} MB of dependencies"
    yield faster(f"First check, {size}", first, jdeps, times=10)
    yield faster("Check after an edit: a new call into a library", call, jdeps)
    yield memory(f"Memory, first check, {size}", first, megabytes=200)
