"""Isolation against maven-shade relocating the same packages in the same jars."""

import json
from collections.abc import Iterator
from pathlib import Path

from bench import fat_jar, warehouse
from bench.harness import Bench, Side, remove
from bench.rows import Row, faster, memory
from bench.warehouse import Warehouse
from support import jars, maven, probes, tools
from support.spark import SPARK3

GUAVA = "com.google.guava:guava:33.4.8-jre"


class GuavaWarehouse(Warehouse):
    """The large job, with one call that Spark's Guava lacks."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.class_path = maven.resolve(*warehouse.COORDINATES, GUAVA, exclude=warehouse.EXCLUDE)
        self._edit(
            "// New calls",
            'com.google.common.base.Verify.verify(id >= 0, "%s", text);\n'
            'com.google.common.base.Preconditions.checkArgument(id >= 0, "%s", id);\n// New calls',
        )


def _isolated_packages(out: Path) -> list[str]:
    libraries = json.loads((out / "jarferry.json").read_text())["isolation"]["libraries"]
    return [package for library in libraries for package in library["packages"]]


def _first_packs(bench: Bench, inputs: list[str | Path]) -> list[Side]:
    """Whole packs of jars that the cache has not seen. Like the peer, the first one does not package
    Spark: another job has made that archive. The second starts from nothing at all."""
    out, cache = bench.scratch / "first", bench.scratch / "empty-cache"
    environment = bench.environment | {"XDG_CACHE_HOME": str(cache)}
    pack: list[str | Path] = [bench.jarferry, "pack", "--out", out]
    split = [*pack, "--set", "spark.layout=split"]
    other_job = jars.jar(bench.scratch / "other.jar", jars.main_class())

    def archive_spark() -> None:
        tools.run(
            *split, other_job, "--spark-home", SPARK3.home, cwd=bench.scratch, env=environment
        )

    def clear() -> None:
        remove(out, cache)

    return [
        Side(
            "first isolation", [*split, *inputs], env=environment, before=archive_spark, after=clear
        ),
        Side("empty cache", [*pack, *inputs], env=environment, after=clear),
    ]


def bench_cloud_client(bench: Bench) -> Iterator[Row]:
    application, class_path = probes.application(), maven.join(probes.class_path())
    inputs: list[str | Path] = [
        application,
        "--class-path",
        class_path,
        "--spark-home",
        SPARK3.home,
    ]
    out = bench.scratch / "out"
    bench.run(bench.jarferry, "pack", *inputs, "--out", out)
    packages = _isolated_packages(out)
    classes = jars.folder(bench.scratch / "classes", jars.read(application))
    dependencies = maven.dependencies_xml(probes.COORDINATES)

    first, cold, shade = bench.compare(
        *_first_packs(bench, inputs),
        fat_jar.shade_classes(bench, classes, dependencies, 3, packages, least_bytes=40e6),
    )
    yield faster("First isolation: 4 libraries in a cloud client's tree", first, shade, times=10)
    yield faster("The same with an empty cache, archiving Spark too", cold, shade)


def bench_warehouse(bench: Bench) -> Iterator[Row]:
    job = GuavaWarehouse(bench.scratch / "job")
    out = bench.scratch / "out"
    pack: list[str | Path] = [bench.jarferry, "pack", *job.pack_arguments, "--out", out]
    bench.run(*pack)
    (archive,) = out.glob("spark-libs-*.zip")
    written = archive.stat().st_ctime_ns
    dependencies = maven.dependencies_xml([*warehouse.COORDINATES, GUAVA], warehouse.EXCLUDE)

    first, cold, constant, call, shade = bench.compare(
        *_first_packs(bench, job.pack_arguments),
        Side("pack, changed constant", pack, before=job.change_constant),
        Side("pack, new call", pack, before=job.add_call),
        fat_jar.shade_classes(bench, job.classes, dependencies, 2, _isolated_packages(out)),
    )
    if archive.stat().st_ctime_ns != written:
        raise RuntimeError("a code edit touched the archive")
    yield faster("First isolation: Guava in the large job", first, shade, times=10)
    yield faster("The same with an empty cache, archiving Spark too", cold, shade)
    yield faster("Pack after an edit, Guava isolated: a constant", constant, shade, times=500)
    yield faster("Pack after an edit, Guava isolated: a new call", call, shade, times=500)
    yield memory("Memory, first pack that isolates Guava", cold, megabytes=200)
