"""The real Spark distributions, and their spark-submit tuned for short jobs on loopback."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from support import tools

QUICK_CONF = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.sql.shuffle.partitions": "2",
    "spark.driver.defaultJavaOptions": " ".join(tools.QUICK_JVM),
    "spark.executor.defaultJavaOptions": " ".join(tools.QUICK_JVM),
}


def conf_arguments(conf: Mapping[str, str]) -> list[str]:
    return [word for key, value in conf.items() for word in ("--conf", f"{key}={value}")]


def run_to_end(
    command: Sequence[str | Path], env: Mapping[str, str], cwd: Path | None, timeout: float
) -> subprocess.CompletedProcess[str]:
    """Runs a command, by default in an empty folder. On a timeout its children end with it."""
    with (
        tempfile.TemporaryDirectory(prefix="spark-submit-") as scratch,
        subprocess.Popen(
            command,
            cwd=cwd or scratch,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            start_new_session=True,
        ) as process,
    ):
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            log = process.communicate()[1][-6000:]
            raise TimeoutError(f"{command[0]} took over {timeout} s:\n{log}") from None
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


@dataclass(frozen=True)
class Spark:
    """One pinned distribution, fetched when its home is first asked for."""

    name: str
    scala: str

    def __str__(self) -> str:
        return self.name

    @property
    def home(self) -> Path:
        return tools.tool(self.name)

    @property
    def version(self) -> str:
        return self.home.name.removeprefix("spark-")

    @property
    def jars(self) -> list[Path]:
        return sorted((self.home / "jars").glob("*.jar"))

    def environment(self, **extra: str) -> dict[str, str]:
        """What spark-submit needs, whoever starts it."""
        own = {
            "SPARK_HOME": str(self.home),
            "SPARK_SCALA_VERSION": self.scala,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "localhost",
            "SPARK_SUBMIT_OPTS": " ".join(tools.QUICK_JVM),
        }
        return tools.java_environment(**own | extra)

    def submit(
        self,
        *arguments: str | Path,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        timeout: float = 300,
    ) -> subprocess.CompletedProcess[str]:
        """Runs spark-submit with exactly these arguments. The caller checks the exit code."""
        command = [self.home / "bin/spark-submit", *arguments]
        return run_to_end(command, env or self.environment(), cwd, timeout)

    def run_local(
        self, *arguments: str | Path, cwd: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Runs `[options] APP.jar [arguments]` in local mode."""
        return self.submit("--master", "local[2]", *conf_arguments(QUICK_CONF), *arguments, cwd=cwd)


SPARK3 = Spark("spark3", scala="2.12")
SPARK4 = Spark("spark4", scala="2.13")
SPARKS = [SPARK3, SPARK4]
