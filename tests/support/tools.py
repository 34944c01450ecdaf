"""The pinned development tools, fetched on first use by tests/setup/tool."""

import fcntl
import functools
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

# Tests point XDG_CACHE_HOME and HOME at scratch folders, so the real place is settled on import.
_CACHE_HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
ROOT = Path(os.environ.get("JARFERRY_TOOLS") or _CACHE_HOME / "jarferry-dev").absolute()
os.environ["JARFERRY_TOOLS"] = str(ROOT)

# A JVM that lives for seconds never earns back the optimising compiler or a parallel collector.
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


@functools.cache
def tool(name: str) -> Path:
    """The folder of spark3, spark4, gradle7, gradle8, gradle9, jdk17 or linters."""
    command = [str(REPOSITORY / "tests/setup/tool"), name]
    return Path(subprocess.check_output(command, text=True).rstrip("\n"))


def jdk(program: str) -> Path:
    """A program of JDK 17, such as java, javac or jar."""
    return tool("jdk17") / "bin" / program


def java_environment(**extra: str) -> dict[str, str]:
    """This process's environment with JDK 17, and without the developer's Spark or Hadoop."""
    foreign = ("SPARK_", "HADOOP_", "YARN_", "CLASSPATH")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(foreign)}
    environment["JAVA_HOME"] = str(tool("jdk17"))
    environment["PATH"] = f"{tool('jdk17') / 'bin'}:{environment['PATH']}"
    return environment | extra


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keeps out every other thread and process that asks for the same name."""
    ROOT.mkdir(parents=True, exist_ok=True)
    with open(ROOT / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def run(
    *command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a set-up command with JDK 17. If it fails, the error holds the end of its output."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env=env or java_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        output = result.stdout[-6000:] + result.stderr[-6000:]
        raise RuntimeError(f"{command[0]} exited with {result.returncode}:\n{output}")
    return result
