"""The example on local Spark, which is a new user's first run."""

import os

from support import example, tools
from support.spark import SPARK4, run_to_end


def test_the_first_command_of_the_readme_prints_the_report(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    result = run_to_end([tools.REPOSITORY / "examples/run"], environment, tmp_path, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.endswith(example.REPORT)


def test_the_thin_jar_alone_runs_on_local_spark_4(tmp_path):
    """No fragment and no --class: the manifest names the main class and the libraries."""
    out = tmp_path / "out"
    inputs = [*example.build(SPARK4).pack_arguments, "--spark-home", SPARK4.home]
    environment = tools.java_environment(XDG_CACHE_HOME=str(tmp_path / "cache"))
    tools.run(os.environ["JARFERRY"], "pack", *inputs, "--out", out, cwd=tmp_path, env=environment)

    result = SPARK4.run_local(out / "call-report-1.0.jar", example.INPUT, tmp_path / "result")

    assert result.returncode == 0, result.stderr[-5000:]
    assert example.local_report(tmp_path / "result") == example.REPORT
