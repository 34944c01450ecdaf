"""A job that needs all that a package can deliver, and reports what reached it."""

import functools
import re
import subprocess
import tempfile
from pathlib import Path

from support import jars, maven, tools
from support.spark import Spark

_SOURCES = {
    "Library": """package probe.library;
        public class Library { public static String name() { return "library"; } }""",
    "Helper": """package probe.helper;
        public class Helper { public static String name() { return "custom"; } }""",
    "Manager": """package probe.shuffle;
        public class Manager extends org.apache.spark.shuffle.sort.SortShuffleManager {
            private final String name = probe.helper.Helper.name();
            public Manager(org.apache.spark.SparkConf conf) { super(conf); }
            public String toString() { return name; }
        }""",
    "Serializer": """package probe.module;
        public class Serializer extends org.apache.spark.serializer.JavaSerializer {
            public Serializer(org.apache.spark.SparkConf conf) { super(conf); }
            public Serializer() { super(new org.apache.spark.SparkConf()); }
        }""",
    "Probe": (tools.REPOSITORY / "tests/real/probe/Probe.java").read_text(),
}

# One class from a released jar, which needs a second jar, and one from a module.
STARTUP = {
    "spark.shuffle.manager": "probe.shuffle.Manager",
    "spark.serializer": "probe.module.Serializer",
}
ARGUMENTS = ["two words", "--master", "it's", "a;b"]
DELIVERED = {
    "file": "level=prod",
    "archive": "EUR,1",
    "resource": "level=prod",
    "library": "library",
    "first": "application library",
    "native": "42",
}
STARTED = {"shuffle": "custom", "serializer": "probe.module.Serializer"}


@functools.cache
def _classes(spark: Spark) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        sources = jars.folder(Path(scratch), {f"{k}.java": text for k, text in _SOURCES.items()})
        quick = [f"-J{option}" for option in tools.QUICK_JVM]
        options = ["-proc:none", "-cp", maven.join(spark.jars), "-d", sources]
        tools.run(tools.jdk("javac"), *quick, *options, *sources.glob("*.java"))
        return {str(f.relative_to(sources)): f.read_bytes() for f in sources.rglob("*.class")}


def write(spark: Spark, folder: Path, with_startup: bool = True) -> list[str | Path]:
    """Writes the build's outputs and its settings, and returns pack's arguments."""

    def package(name: str) -> jars.Entries:
        pattern = re.compile(rf"{name}/[^/]+")
        return {key: value for key, value in _classes(spark).items() if pattern.fullmatch(key)}

    def order(owner: str) -> jars.Entries:
        return {"application-first.txt": f"{owner} ", "build-order.txt": owner}

    app = jars.jar(
        folder / "probe.jar", package("probe"), {"application-first.txt": "application "}
    )
    class_path = [
        jars.folder(folder / "module", package("probe/module")),
        jars.jar(folder / "library-1.0.jar", package("probe/library"), order("library")),
        *(jars.jar(folder / f"a{n}-1.0.jar", order(f"later{n}")) for n in range(8)),
        jars.jar(folder / "shuffle-1.0.jar", package("probe/shuffle")),
        jars.jar(folder / "helper-1.0.jar", package("probe/helper")),
        folder / "libprobe.so",
    ]
    native = "int Java_probe_Probe_answer(void) { return 42; }"
    compiler = ["cc", "-shared", "-fPIC", "-o", class_path[-1], "-x", "c", "-"]
    subprocess.run(compiler, input=native, text=True, check=True)
    conf = "".join(f"{key} = {value}\n" for key, value in STARTUP.items()) if with_startup else ""
    settings = f"""
        [files]
        job.conf = dev.conf
        [files prod]
        job.conf = prod.conf
        [archives]
        tables = tables
        [conf]
        {conf}"""
    jars.folder(
        folder,
        {
            "jarferry.ini": re.sub(r"(?m)^ +", "", settings),
            "dev.conf": "level=dev",
            "prod.conf": "level=prod",
            "tables/eu/rates.csv": "EUR,1",
        },
    )
    options = ["--config", folder / "jarferry.ini", "--profile", "prod", "--spark-home", spark.home]
    return [app, "--class-path", maven.join(class_path), *options]


def facts(output: str, side: str) -> dict[str, str]:
    """What the job printed of its "driver" or its "executor"."""
    return dict(re.findall(rf"(?m)^{side}\.(\w+)=(.*)$", output))


def assert_facts(output: str, expected: dict[str, str], **on_driver: str) -> None:
    """Both sides must agree, apart from the exceptions for the driver."""
    arguments = f"[{', '.join(ARGUMENTS)}]"
    sides = {
        "executor": expected | {"sum": "3"},
        "driver": expected | {"arguments": arguments} | on_driver,
    }
    for side, wanted in sides.items():
        found = facts(output, side)
        assert {key: found.get(key) for key in wanted} == wanted, f"{side}: {found}"
