"""publish, conf and submit on real HDFS and YARN. Each job proves all that probe.py lists."""

import random
import re
import shutil
import urllib.error
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import jars, maven, probe
from support.cluster import SITE_CONF
from support.spark import SPARK3, SPARK4

EVERYTHING = probe.DELIVERED | probe.STARTED | {"site": "vendor"}


@pytest.fixture
def store(tmp_path):
    return f"/stores/{tmp_path.name}"


def pack(jarferry, spark, *options, env=None, **settings):
    """Leaves neither the inputs nor the settings, as on a machine that was sent a bundle."""
    inputs = jarferry.folder / "inputs"
    overrides = [f"--set={key.replace('_', '.')}={value}" for key, value in settings.items()]
    jarferry("pack", *probe.write(spark, inputs), *options, *overrides, env=env or {})
    shutil.rmtree(inputs)


def without_hadoop(jarferry, spark):
    """Makes a Hadoop-free build of links, and returns the options that name it and its Hadoop."""
    home = jarferry.folder / "hadoop-free"
    shutil.copytree(spark.home / "bin", home / "bin")
    (home / "jars").mkdir()
    hadoop = [jar for jar in spark.jars if jar.name.startswith("hadoop-")]
    for jar in set(spark.jars) - set(hadoop):
        (home / "jars" / jar.name).symlink_to(jar)
    return ["--spark-home", home, f"--set=spark.hadoop-class-path={maven.join(hadoop)}"]


def gateway(jarferry, cluster, spark, more=""):
    """A site whose defaults put a vendor's folder on both class paths."""
    vendor = jars.folder(jarferry.folder / "vendor", {"vendor.txt": "vendor"})
    conf = SITE_CONF | {f"spark.{side}.extraClassPath": vendor for side in ("driver", "executor")}
    text = "".join(f"{key} {value}\n" for key, value in conf.items())
    site = jars.folder(jarferry.folder / "site", {"spark-defaults.conf": text + more})
    return jarferry.environment | cluster.environment(
        spark, SPARK_CONF_DIR=str(site), XDG_CACHE_HOME=str(jarferry.cache.parent)
    )


def submit(jarferry, cluster, spark, mode, options):
    where = ["--master", "yarn", "--deploy-mode", mode, *options]
    command = [jarferry.binary, "submit", jarferry.out, *where, "--", *probe.ARGUMENTS]
    return cluster.run(*command, env=gateway(jarferry, cluster, spark)).check()


def assert_ran_from_the_store(jarferry, job, uploads):
    probe.assert_facts(job.output, EVERYTHING)
    for archive in jarferry.out.glob("*.zip"):
        assert re.search(rf"Not copying hdfs:\S*/{archive.name}", job.stderr)
    assert re.findall(r"Uploading resource \S*/(\S+) ->", job.stderr)[:-1] == uploads
    assert re.search(r"Uploading resource \S*/__spark_conf__", job.stderr)
    for complaint in ("Same name resource", "falling back to uploading", "every submit"):
        assert complaint not in job.log
    sources = job.executors[0].class_sources.values()
    assert [source for source in sources if str(jarferry.folder) in source] == []


@pytest.mark.parametrize(
    ("layout", "spark", "over_http"),
    [("single", SPARK3, True), ("split", SPARK3, False), ("jars", SPARK4, True)],
    ids=str,
)
def test_a_layout_in_both_modes(jarferry, cluster, store, layout, spark, over_http):
    webhdfs = cluster.hdfs.http_address if over_http else ""
    options = without_hadoop(jarferry, spark) if layout == "split" else []
    pack(
        jarferry,
        spark,
        *options,
        spark_layout=layout,
        publish_url=f"hdfs://{store}",
        publish_webhdfs=webhdfs,
    )
    (archive,) = jarferry.out.glob("spark-libs-*.zip")

    first = submit(jarferry, cluster, spark, "client", options)
    assert_ran_from_the_store(jarferry, first, uploads=[])
    published = cluster.hdfs.list(store)
    (cached,) = cluster.node_files.glob(f"**/filecache/*/{archive.name}")
    unpacked = cached.stat()

    # Only a driver on this machine reads these.
    for folder in ("lib", "modules", "native", "files"):
        shutil.rmtree(jarferry.out / folder)
    second = submit(jarferry, cluster, spark, "cluster", options)
    # Hadoop's shell is not started again for the thin jar alone.
    assert_ran_from_the_store(jarferry, second, uploads=[] if over_http else ["probe.jar"])

    # HDFS's checksum vouched for each upload, of one block or of several: none was read back.
    asked = set(re.findall(rf"GET /webhdfs/v1{store}/\.tmp-\S+?op=(\w+)", cluster.daemon_log))
    assert asked == ({"GETFILECHECKSUM"} if over_http else set())

    now = cluster.hdfs.list(store)
    added = [name.partition("-")[0] for name in now.keys() - published.keys()]
    assert added == (["probe"] if over_http else [])
    assert all(now[n]["modificationTime"] == s["modificationTime"] for n, s in published.items())
    assert list(cluster.node_files.glob(f"**/filecache/*/{archive.name}")) == [cached]
    assert cached.stat().st_ctime_ns == unpacked.st_ctime_ns
    assert all(str(cached) in container.launch_script for container in second.containers)

    is_shared = layout != "single"
    assert (cached.parent.parent == cluster.node_files / "filecache") == is_shared
    modes = {name: s["permission"] for name, s in now.items() if s["type"] == "FILE"}
    assert modes.pop(archive.name) == ("644" if is_shared else "640")
    assert set(modes.values()) == {"640"}
    cluster.hdfs.delete(store)


def test_the_fragment_alone_in_client_mode(jarferry, cluster):
    pack(jarferry, SPARK4, spark_layout="split")
    arguments = ["--properties-file", "spark-defaults.conf", "probe.jar", *probe.ARGUMENTS]
    job = cluster.submit(SPARK4, "client", *arguments, cwd=jarferry.out).check()
    probe.assert_facts(job.output, probe.DELIVERED | probe.STARTED)


def test_conf_for_a_vendors_site_from_a_folder_that_spark_would_misread(
    jarferry, cluster, tmp_path
):
    installed = f"spark.yarn.jars local:{SPARK3.home}/jars/*\n"
    environment = gateway(jarferry, cluster, SPARK3, installed) | {"TMPDIR": str(tmp_path)}
    pack(jarferry, SPARK3, env=environment)
    assert list(jarferry.out.glob("spark-libs-*")) == []
    out = jarferry.out.rename(tmp_path / "a b,c#d%e:数")
    text = jarferry("conf", out, env=environment).stdout
    (tmp_path / "job.conf").write_text(text)
    application = re.search(r"in cluster mode: (.*)", text)[1]
    arguments = ["--properties-file", tmp_path / "job.conf", application, *probe.ARGUMENTS]
    job = cluster.submit(SPARK3, "cluster", *arguments).check()
    probe.assert_facts(job.output, EVERYTHING)


@pytest.fixture
def small(jarferry, tmp_path):
    """Packs a few megabytes for a store, and returns publish's arguments."""

    def pack_for(url, webhdfs, *more):
        app = jars.jar(tmp_path / "app.jar", jars.main_class())
        library = jars.jar(tmp_path / "big-1.jar", {"data": random.Random(1).randbytes(3_000_000)})
        jars.folder(tmp_path, {"job.conf": "secret"})
        settings = [f"publish.url={url}", f"publish.webhdfs={webhdfs}", "files.job.conf=job.conf"]
        overrides = [f"--set={each}" for each in [*settings, *more]]
        jarferry("pack", app, "--class-path", library, *overrides)
        return ["publish", "out"]

    return pack_for


def assert_holds(cluster, jarferry, store, result):
    assert len(result["files"]) == 3
    for file in result["files"]:
        path = file["uri"].removeprefix("hdfs://")
        assert cluster.hdfs.read(path) == (jarferry.out / file["path"]).read_bytes()
    assert len(cluster.hdfs.list(store)) == 3


@pytest.mark.parametrize("over_http", [True, False], ids=["webhdfs", "shell"])
def test_racing_publishers_all_succeed(jarferry, cluster, store, small, over_http):
    command = small(f"hdfs://{store}", cluster.hdfs.http_address if over_http else "")
    environment = cluster.environment(SPARK3)
    racers = 8 if over_http else 2
    with ThreadPoolExecutor(racers) as pool:
        results = list(pool.map(lambda _: jarferry.json(*command, env=environment), range(racers)))
    assert_holds(cluster, jarferry, store, results[0])
    assert jarferry.json(*command, env=environment)["uploaded_bytes"] == 0


@pytest.mark.parametrize("over_http", [True, False], ids=["webhdfs", "shell"])
def test_a_user_who_may_not_write_is_told(jarferry, cluster, store, small, over_http):
    webhdfs = cluster.hdfs.http_address if over_http else ""
    command = small(f"hdfs://{store}", webhdfs, "publish.user=guest")
    result = jarferry(*command, env=cluster.environment(SPARK3), expect=3)
    assert "Permission denied: user=guest" in result.stderr
    assert cluster.hdfs.status(store) is None


def test_other_users_read_only_what_is_public(jarferry, cluster, store, small):
    def strangers_reads(folder, *settings):
        command = small(f"hdfs://{folder}", cluster.hdfs.http_address, *settings)
        for file in jarferry.json(*command)["files"]:
            path = file["uri"].removeprefix("hdfs://")
            try:
                yield bool(cluster.hdfs.request("GET", path, "OPEN", **{"user.name": "guest"}))
            except urllib.error.HTTPError as error:
                yield error.code

    assert set(strangers_reads(f"{store}/é/private")) == {403}
    assert set(strangers_reads(f"{store}/public", "publish.visibility=public")) == {True}
