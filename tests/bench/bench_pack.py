"""pack against the archivers, cat and the fat-jar plugins."""

import itertools
import random
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from bench import fat_jar
from bench.harness import Bench, Side, remove
from bench.rows import Row, faster, memory, within
from bench.warehouse import Warehouse
from support import example, maven, tools
from support.spark import SPARK4, SPARKS, Spark

MEMORY_LIMIT_MB = 200


def _size(files: list[Path]) -> str:
    return f"{sum(file.stat().st_size for file in files) / 1e6:.0f} MB"


def _archive(out: Path) -> Path:
    (archive,) = out.glob("spark-libs-*.zip")
    return archive


def _pack_example(
    bench: Bench, spark: Spark, class_path: list[Path], out: Path
) -> list[str | Path]:
    inputs: list[str | Path] = [example.build(spark).jar, "--class-path", maven.join(class_path)]
    return [bench.jarferry, "pack", *inputs, "--spark-home", spark.home, "--out", out]


def _archived_jars(bench: Bench, spark: Spark) -> list[Path]:
    """The jars in the example's archive, so that the peers get the same ones."""
    out = bench.scratch / f"sample-{spark}"
    bench.run(*_pack_example(bench, spark, example.build(spark).class_path, out))
    remove(_archive(out))
    return spark.jars + sorted(out.glob("lib/*.jar"))


def first_pack(bench: Bench, command: list[str | Path], out: Path) -> Side:
    """A cache of its own keeps the other sides' cache warm."""
    cache = bench.scratch / "empty-cache"
    environment = bench.environment | {"XDG_CACHE_HOME": str(cache)}
    return Side("first pack", command, env=environment, after=lambda: remove(out, cache))


def bench_first(bench: Bench) -> Iterator[Row]:
    out, zipped = bench.scratch / "out", bench.scratch / "peer.zip"
    for spark in SPARKS:
        jars = _archived_jars(bench, spark)
        members = [word for jar in jars for word in ("-C", str(jar.parent), jar.name)]
        ours, *peers = bench.compare(
            first_pack(
                bench, _pack_example(bench, spark, example.build(spark).class_path, out), out
            ),
            Side("jar c0", [tools.jdk("jar"), "c0Mf", zipped, *members], after=zipped.unlink),
            Side("zip -0", ["zip", "-0qj", zipped, *jars], after=zipped.unlink),
        )
        yield faster(f"First pack, Spark {spark.version}, {_size(jars)}", ours, *peers, times=2)


def bench_dependency_change(bench: Bench) -> Iterator[Row]:
    out, joined = bench.scratch / "out", bench.scratch / "joined"
    releases = itertools.count()
    for spark in SPARKS:
        jars = _archived_jars(bench, spark)
        *unchanged, original = example.build(spark).class_path
        changing = bench.scratch / original.name

        def release(original: Path = original, changing: Path = changing) -> None:
            """Content that the cache has never seen."""
            shutil.copyfile(original, changing)
            with zipfile.ZipFile(changing, "a") as jar:
                jar.writestr("release.txt", str(next(releases)))

        pack = _pack_example(bench, spark, [*unchanged, changing], out)
        ours, cat = bench.compare(
            Side("pack", pack, before=release, after=lambda: remove(_archive(out))),
            Side("cat", ["cat", *jars], stdout=joined, after=joined.unlink),
        )
        work = f"Pack after a dependency change, Spark {spark.version}, {_size(jars)}"
        yield within(work, ours, cat, times=2)


def bench_fat_jar(bench: Bench) -> Iterator[Row]:
    """The plugins merge everything again after any edit, so one timing of each serves all rows."""
    job = Warehouse(bench.scratch / "job")
    first_out, out = bench.scratch / "first", bench.scratch / "out"
    pack: list[str | Path] = [bench.jarferry, "pack", *job.pack_arguments, "--out"]
    bench.run(*pack, out)
    shipped = list(out.glob("lib/*.jar"))
    if sum(jar.stat().st_size for jar in shipped) < 200e6:
        raise RuntimeError(f"only {_size(shipped)} of dependencies ship")
    written = _archive(out).stat().st_ctime_ns

    first, constant, call, *plugins = bench.compare(
        first_pack(bench, [*pack, first_out], first_out),
        Side("pack, changed constant", [*pack, out], before=job.change_constant),
        Side("pack, new call", [*pack, out], before=job.add_call),
        fat_jar.shade(bench, job, runs=2),
        fat_jar.shadow(bench, job, runs=2),
    )
    if _archive(out).stat().st_ctime_ns != written:
        raise RuntimeError("a code edit touched the archive")
    large = f"{_size(shipped)} of dependencies"
    yield faster(f"First pack, {large}", first, *plugins, times=25)
    yield faster("Pack after an edit: a changed constant", constant, *plugins, times=500)
    yield faster("Pack after an edit: a new call into a library", call, *plugins, times=500)
    yield memory(f"Memory, first pack, {large}", first, megabytes=MEMORY_LIMIT_MB)


def bench_memory(bench: Bench) -> Iterator[Row]:
    """Jars of incompressible data, as models and native libraries are, each larger than the limit."""
    block = random.Random(1).randbytes(1 << 20)
    models = [bench.scratch / f"model{number}-1.0.jar" for number in range(4)]
    for model in models:
        with zipfile.ZipFile(model, "w") as jar, jar.open(f"{model.stem}.bin", "w") as weights:
            for _ in range(400):
                weights.write(block)
    out = bench.scratch / "out"
    class_path = example.build(SPARK4).class_path + models
    (ours,) = bench.compare(
        first_pack(bench, _pack_example(bench, SPARK4, class_path, out), out), runs=1
    )
    work = f"Memory, first pack, {_size(SPARK4.jars + models)} archive"
    yield memory(work, ours, megabytes=MEMORY_LIMIT_MB)
