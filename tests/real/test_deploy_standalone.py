"""submit to a real standalone master and worker, and to a local one."""

import pytest

from support import probe, standalone
from support.spark import QUICK_CONF, SPARK3, SPARK4, conf_arguments, run_to_end

SMALL = QUICK_CONF | {"spark.cores.max": "1", "spark.task.maxFailures": "1"}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("standalone")


@pytest.fixture(scope="module")
def master(work):
    with standalone.running(SPARK3, work) as url:
        yield url


def submit(jarferry, spark, *options):
    own = {"XDG_CACHE_HOME": str(jarferry.cache.parent), "TMPDIR": str(jarferry.folder)}
    command = [jarferry.binary, "submit", jarferry.out, *conf_arguments(SMALL), *options]
    environment = jarferry.environment | spark.environment(**own)
    result = run_to_end([*command, "--", *probe.ARGUMENTS], environment, None, 300)
    assert result.returncode == 0, result.stderr[-6000:]
    return result


@pytest.mark.parametrize("layout", ["single", "jars"])
def test_client_mode_without_a_store(jarferry, master, tmp_path, layout):
    inputs = probe.write(SPARK3, tmp_path / "inputs", with_startup=False)
    jarferry("pack", *inputs, f"--set=spark.layout={layout}")
    result = submit(jarferry, SPARK3, "--master", master)
    probe.assert_facts(result.stdout, probe.DELIVERED)


def test_a_shared_folder_delivers_start_up_jars_in_both_modes(jarferry, master, work, tmp_path):
    settings = ["--set=spark.layout=split", f"--set=publish.url={tmp_path}/store"]
    jarferry("pack", *probe.write(SPARK3, tmp_path / "inputs"), *settings)
    result = submit(jarferry, SPARK3, "--master", master)
    probe.assert_facts(result.stdout, probe.DELIVERED | probe.STARTED)

    wait = "--conf=spark.standalone.submit.waitAppCompletion=true"
    # On Java 17, a worker of Spark 3 starts any driver without the option that Spark itself needs.
    exports = "--driver-java-options=--add-exports=java.base/sun.nio.ch=ALL-UNNAMED"
    result = submit(jarferry, SPARK3, "--master", master, "--deploy-mode=cluster", wait, exports)
    assert "cannot load the native libraries" in result.stderr
    (output,) = work.glob("work/driver-*/stdout")
    expected = probe.DELIVERED | probe.STARTED
    first = expected.pop("first")  # executors search --jars in an order of their own
    limits = {"native": "UnsatisfiedLinkError", "resource": "none"}
    probe.assert_facts(output.read_text(), expected, first=first, **limits)


def test_a_local_run_from_a_folder_that_spark_would_misread(jarferry, tmp_path):
    jarferry.out = tmp_path / "a b,c#d%e:数"
    settings = ["--set=spark.layout=jars", f"--set=publish.url={tmp_path}/store"]
    jarferry("pack", *probe.write(SPARK4, tmp_path / "inputs"), *settings, "--out", jarferry.out)
    result = submit(jarferry, SPARK4)
    probe.assert_facts(result.stdout, probe.DELIVERED | probe.STARTED)
    assert not (tmp_path / "store").exists()
