"""The example job on real YARN, from nothing but what pack wrote."""

import os
import re
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import example, maven, tools
from support.spark import SPARK3, SPARK4

# One class of each library, all of them used inside tasks.
LIBRARY_CLASSES = {
    "com.google.i18n.phonenumbers.PhoneNumberUtil": "libphonenumber-",
    "org.jsoup.Jsoup": "jsoup-",
}
# Spark 4 has this class itself, and needs spark-avro on the driver only, for its service file.
AVRO_CLASS = {"org.apache.spark.sql.avro.AvroOutputWriter": "spark-avro_"}
MODULE_CLASS = "com.example.calls.Callers"


@dataclass(frozen=True)
class Packed:
    out: Path

    @property
    def archive(self):
        (archive,) = self.out.glob("spark-libs-*.zip")
        return archive

    @property
    def submit_arguments(self):
        (thin_jar,) = self.out.glob("*.jar")
        return ["--properties-file", self.out / "spark-defaults.conf", thin_jar]


def pack(spark, folder, with_module=False):
    """Packs a copy of the build and deletes the copy. The module takes one of the job's classes."""
    built = example.build(spark)
    inputs = folder / "inputs"
    classes = shutil.copytree(built.classes, inputs / "classes")
    class_path = [Path(shutil.copy(jar, inputs)) for jar in built.class_path]
    jar = Path(shutil.copy(built.jar, inputs))
    if with_module:
        moved = MODULE_CLASS.replace(".", "/") + ".class"
        os.renames(classes / moved, inputs / "callers" / moved)
        class_path.insert(0, inputs / "callers")
        tools.run(tools.jdk("jar"), "cf", jar, "-C", classes, ".")

    out = folder / "out"
    options = ["--class-path", maven.join(class_path), "--spark-home", spark.home, "--out", out]
    environment = tools.java_environment(XDG_CACHE_HOME=str(inputs / "cache"))
    tools.run(os.environ["JARFERRY"], "pack", jar, *options, cwd=folder, env=environment)
    shutil.rmtree(inputs)
    return Packed(out)


@pytest.fixture
def hdfs_folder(cluster, tmp_path):
    folder = f"/test-yarn/{tmp_path.name}"
    cluster.hdfs.write(f"{folder}/calls.csv", example.INPUT)
    return folder


def submit(cluster, spark, mode, packed, folder):
    arguments = [f"hdfs://{folder}/calls.csv", f"hdfs://{folder}"]
    return cluster.submit(spark, mode, *packed.submit_arguments, *arguments, cwd=packed.out)


def assert_ran_on_the_archives(cluster, spark, job, packed):
    for container in job.containers:
        script = container.launch_script
        class_path = re.search(r'^export CLASSPATH="(.*)"$', script, re.MULTILINE)[1]
        assert all(entry.startswith("$PWD") for entry in class_path.split(":")), class_path
        assert re.search(rf'/{packed.archive.name}" "__spark_libs__"$', script, re.MULTILINE)

    (executor,) = job.executors
    sources = executor.class_sources
    for name, jar in (LIBRARY_CLASSES | (AVRO_CLASS if spark == SPARK3 else {})).items():
        assert f"/{executor.folder.name}/__spark_libs__/lib/{jar}" in sources[name]
    assert f"/{packed.archive.name}/spark-core_" in sources["org.apache.spark.SparkEnv"]
    # So nothing came from the output folder, the local Spark or the mini cluster's own jars.
    files = {source for source in sources.values() if "file:" in source}
    assert [file for file in files if str(cluster.node_files) not in file] == []


@pytest.mark.parametrize(
    ("spark", "mode", "with_module"),
    [
        pytest.param(SPARK3, "client", False, id="spark3-client"),
        pytest.param(SPARK3, "cluster", True, id="spark3-cluster-module"),
        pytest.param(SPARK4, "client", True, id="spark4-client-module"),
        pytest.param(SPARK4, "cluster", False, id="spark4-cluster"),
    ],
)
def test_the_example_runs_from_the_archive(
    cluster, hdfs_folder, tmp_path, spark, mode, with_module
):
    packed = pack(spark, tmp_path, with_module)
    if mode == "cluster":
        # These copies are for a driver on the submitting machine, and this job has none.
        for folder in ["lib", "modules"] if with_module else ["lib"]:
            shutil.rmtree(packed.out / folder)

    job = submit(cluster, spark, mode, packed, hdfs_folder).check()

    assert cluster.hdfs.read_parts(f"{hdfs_folder}/report") == example.REPORT
    assert_ran_on_the_archives(cluster, spark, job, packed)
    if with_module:
        (executor,) = job.executors
        assert f"/{executor.folder.name}/modules/" in executor.class_sources[MODULE_CLASS]
    assert "falling back to uploading" not in job.log
    assert "Same name resource" not in job.log


def test_executors_fail_when_the_archive_lacks_the_dependencies(cluster, hdfs_folder, tmp_path):
    """The control. The driver still has lib/, so only an executor can miss a library."""
    packed = pack(SPARK3, tmp_path)
    tools.run("zip", "--quiet", "--delete", packed.archive, "lib/*")
    with zipfile.ZipFile(packed.archive) as archive:
        assert sorted(archive.namelist()) == [jar.name for jar in SPARK3.jars]

    job = submit(cluster, SPARK3, "client", packed, hdfs_folder)

    assert job.returncode != 0
    missing = r"(ClassNotFoundException|NoClassDefFoundError): .*(avro|jsoup|phonenumbers)"
    assert re.search(missing, job.executors[0].stderr)
    assert cluster.hdfs.status(f"{hdfs_folder}/report") is None


def test_the_cluster_listens_on_loopback_only(cluster):
    """It has no authentication, and runs any command that it is sent."""
    listing = subprocess.check_output(["ss", "--no-header", "-ltnp"], text=True)
    own = [line.split()[3] for line in listing.splitlines() if f"pid={cluster.pid}," in line]
    assert {address.rpartition(":")[0] for address in own} == {"127.0.0.1"}
