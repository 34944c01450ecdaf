"""The example on local Spark, which is a new user's first run."""

import os
import re
import shutil
from pathlib import Path

from support import docs, example, tools
from support.spark import SPARK3, SPARK4, run_to_end


def test_the_first_command_of_the_readme_prints_the_report(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    result = run_to_end([tools.REPOSITORY / "examples/run"], environment, tmp_path, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.endswith(example.REPORT)

    def shape(text):
        """Without what depends on the machine, or on an earlier run."""
        return re.sub(r"\S*target/jarferry|written|reused|[0-9a-f]{16}|[\d.]+| ", "", text)

    assert shape(docs.block("", "Packed call-report")) in shape(result.stdout)


def test_the_readmes_three_steps_adopt_a_project_and_run_it(tmp_path):
    project = tmp_path / "project"
    shutil.copytree(example.PROJECT / "src", project / "src")
    pom = (example.PROJECT / "pom.xml").read_text()
    (project / "pom.xml").write_text(re.sub(r"(?s)<profiles>.*</profiles>", "", pom))
    script = docs.block("sh", "jarferry submit target/jarferry").replace("yarn", "local")
    script = script.replace("ARGUMENTS", f"{example.INPUT} result")
    environment = SPARK3.environment(
        XDG_CACHE_HOME=str(tmp_path), MAVEN_OPTS=" ".join(tools.QUICK_JVM)
    )
    environment["PATH"] = f"{Path(environment.pop('JARFERRY')).parent}:{environment['PATH']}"

    result = run_to_end(["bash", "-ec", script], environment, project, timeout=600)

    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    assert example.local_report(project / "result") == example.REPORT


def test_the_thin_jar_alone_runs_on_local_spark_4(tmp_path):
    """No fragment and no --class: the manifest names the main class and the libraries."""
    out = tmp_path / "out"
    inputs = [*example.build(SPARK4).pack_arguments, "--spark-home", SPARK4.home]
    environment = tools.java_environment(XDG_CACHE_HOME=str(tmp_path / "cache"))
    tools.run(os.environ["JARFERRY"], "pack", *inputs, "--out", out, cwd=tmp_path, env=environment)

    result = SPARK4.run_local(out / "call-report-1.0.jar", example.INPUT, tmp_path / "result")

    assert result.returncode == 0, result.stderr[-5000:]
    assert example.local_report(tmp_path / "result") == example.REPORT
