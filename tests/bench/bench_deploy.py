"""publish and submit against a fat jar and Hadoop's shell, on the tests' HDFS and YARN."""

import re
import statistics
import sys
import time
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from bench.harness import Bench, Side, Timing
from bench.rows import Row, faster
from bench.warehouse import MAIN_CLASS, SPARK, Warehouse
from support import cluster as mini_cluster

STORE = "/bench"
# Spark's own log has no milliseconds.
LOG_SETTINGS = """\
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d %p %c{1}: %m%n
"""


class Deployment:
    """The large workload, packed for a store on a running cluster."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.job = Warehouse(bench.scratch / "job")
        self.out = bench.scratch / "out"
        self.cluster = bench.cleanup.enter_context(mini_cluster.running())
        self.environment = self.cluster.environment(SPARK, XDG_CACHE_HOME=str(bench.cache))
        self.publish: list[str | Path] = [bench.jarferry, "publish", self.out]
        self.pack()

    def pack(self) -> None:
        store = [f"url=hdfs://{STORE}", f"webhdfs={self.cluster.hdfs.http_address}"]
        options = [*(f"--set=publish.{each}" for each in store), f"--out={self.out}"]
        self.bench.run(self.bench.jarferry, "pack", *self.job.pack_arguments, *options)

    def edit(self) -> None:
        self.job.change_constant()
        self.pack()

    def shell(self, *words: str | Path) -> list[str | Path]:
        """What `hadoop fs` runs, without the time that its scripts take."""
        java = Path(self.environment["JAVA_HOME"], "bin/java")
        class_path = f"{self.cluster.hadoop_conf}:{SPARK.home}/jars/*"
        return [java, "-cp", class_path, "org.apache.hadoop.fs.FsShell", *words]

    def fat_jar(self) -> Path:
        """The job and the jars that ship, merged and deflated as the plugins do."""
        path = self.bench.scratch / "fat.jar"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as merged:
            for jar in [self.job.jar, *sorted(self.out.glob("lib/*.jar"))]:
                with zipfile.ZipFile(jar) as source:
                    for name in source.namelist():
                        is_signature = re.fullmatch(r"META-INF/[^/]*\.(SF|DSA|RSA)", name)
                        if name not in merged.NameToInfo and not is_signature:
                            merged.writestr(name, source.read(name))
        return path


def bench_publish(bench: Bench) -> Iterator[Row]:
    site = Deployment(bench)
    (archive,) = site.out.glob("spark-libs-*.zip")

    def empty() -> None:
        site.cluster.hdfs.delete(STORE)
        site.cluster.hdfs.request("PUT", STORE, "MKDIRS")

    first, by_shell, put = bench.compare(
        Side("WebHDFS", site.publish, before=empty),
        Side(
            "shell", [*site.publish, "--set=publish.webhdfs="], env=site.environment, before=empty
        ),
        Side(
            "hadoop fs -put",
            site.shell("-put", archive, site.out / site.job.jar.name, STORE),
            before=empty,
        ),
        runs=3,
    )
    work = f"First publish, {archive.stat().st_size / 1e6:.0f} MB"
    yield faster(f"{work}, WebHDFS", first, put, times=1)
    yield faster(f"{work}, through Hadoop's shell", by_shell, put)

    idle, test = bench.compare(
        Side("publish", site.publish),
        Side("hadoop fs -test", site.shell("-test", "-e", f"{STORE}/{archive.name}")),
        runs=5,
    )
    yield faster("Publish with nothing to do, WebHDFS", idle, test, times=20)


def _bytes_written(site: Deployment) -> int:
    """By the DataNode's own log, so that it counts what Spark uploads too."""
    return sum(map(int, re.findall(r"bytes: (\d+), op: HDFS_WRITE", site.cluster.daemon_log)))


def _run_job(site: Deployment, command: Sequence[str | Path]) -> tuple[float, float, int]:
    """The seconds until YARN accepts it and until its first task starts, and the bytes uploaded."""
    before, started = _bytes_written(site), time.time()
    job = site.cluster.run(*command, env=site.environment).check()

    def seconds_until(log: str, mark: str) -> float:
        (stamp, *_) = re.findall(rf"(?m)^(\S+ \S+) .*{mark}", log)
        return datetime.fromisoformat(stamp).timestamp() - started

    accepted = f"{job.application_id} State change from SUBMITTED to ACCEPTED"
    return (
        seconds_until(site.cluster.daemon_log, accepted),
        seconds_until(job.executors[0].stderr, "Running task"),
        _bytes_written(site) - before,
    )


def bench_submit(bench: Bench) -> Iterator[Row]:
    """Cluster mode, after a code edit. Our figures include publishing the new thin jar."""
    site = Deployment(bench)
    (site.cluster.spark_conf / "log4j2.properties").write_text(LOG_SETTINGS)
    yarn = ["--master", "yarn", "--deploy-mode", "cluster", "--class", MAIN_CLASS]
    ours: list[str | Path] = [bench.jarferry, "submit", site.out, *yarn]
    fat: list[str | Path] = [SPARK.home / "bin/spark-submit", *yarn, site.fat_jar()]
    _run_job(site, ours)  # fills the store and the node's cache
    rounds = []
    for _ in range(1 if bench.quick else 3):
        site.edit()
        rounds.append((_run_job(site, ours), _run_job(site, fat)))
        print(f"  {rounds[-1]}", file=sys.stderr)

    def sides(figure: int) -> list[Timing]:
        names = enumerate(["jarferry", "fat jar"])
        return [Timing(name, [each[side][figure] for each in rounds]) for side, name in names]

    yield faster("Submit to ACCEPTED, after an edit", *sides(0), times=2)
    yield faster("Submit to the first task, after an edit", *sides(1))
    few, many = (statistics.median(side.samples) for side in sides(2))
    saved = 1 - few / many
    figures = f"{few / 1e3:.0f} kB", f"fat jar {many / 1e6:.0f} MB", f"{saved:.2%} fewer"
    yield Row("Bytes uploaded, after an edit", *figures, "99.9% fewer", saved >= 0.999)
