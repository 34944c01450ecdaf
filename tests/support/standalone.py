"""A real standalone master and worker on loopback."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from support import tools
from support.spark import Spark


def _await_line(process: subprocess.Popen[bytes], log: Path, pattern: str) -> str:
    deadline = time.monotonic() + 180
    while not (found := re.search(pattern, log.read_text(errors="replace"))):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"{log.stem} did not start:\n{log.read_text()[-4000:]}")
        time.sleep(0.1)
    return found[1]


@contextmanager
def running(spark: Spark, folder: Path) -> Iterator[str]:
    """Yields the master's URL. Drivers and executors run, and leave their logs, in folder/work."""
    options = [*tools.QUICK_JVM, "-Dspark.master.rest.enabled=false"]
    environment = spark.environment(SPARK_DAEMON_JAVA_OPTS=" ".join(options))
    with ExitStack() as daemons:

        def start(name: str, ready: str, *arguments: str | Path) -> str:
            log = folder / f"{name}.log"
            main = f"org.apache.spark.deploy.{name.lower()}.{name}"
            address = ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0"]
            with open(log, "wb") as output:
                command = [spark.home / "bin/spark-class", main, *address, *arguments]
                process = subprocess.Popen(
                    command, cwd=folder, env=environment, stdout=output, stderr=output
                )
            daemons.enter_context(process)
            daemons.callback(process.terminate)
            return _await_line(process, log, ready)

        url = start("Master", r"Starting Spark master at (spark://\S+)\n")
        room = ["--cores", "4", "--memory", "4g", "--work-dir", folder / "work"]
        start("Worker", r"(Successfully registered)", *room, url)
        yield url
