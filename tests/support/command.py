"""The binary under test, in a folder and with a cache of its own."""

import json
import os
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# A sanitizer's report must not pass for one of jarferry's own exit codes.
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}


@dataclass
class Jarferry:
    folder: Path
    environment: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        self.binary = Path(os.environ["JARFERRY"])
        self.cache = self.folder / "cache/jarferry"
        self.out = self.folder / "out"
        foreign = ("SPARK_", "HADOOP_", "YARN_")
        own = {key: value for key, value in os.environ.items() if not key.startswith(foreign)}
        folders = own["PATH"].split(":")
        path = ":".join(each for each in folders if not Path(each, "spark-submit").exists())
        self.environment = (
            own | SANITIZERS | {"XDG_CACHE_HOME": str(self.cache.parent), "PATH": path}
        )

    def start(self, *arguments: str | Path, **options: Any) -> subprocess.Popen[str]:
        """The options are Popen's, but env adds to the environment, and prefix wraps the binary."""
        command = [*options.pop("prefix", []), self.binary, *arguments]
        options["env"] = self.environment | options.get("env", {})
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        options = {"cwd": self.folder, **streams, **options}
        return subprocess.Popen(command, text=True, errors="replace", **options)

    def __call__(
        self, *arguments: str | Path, expect: int | None = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Runs to the end, and checks the exit code unless expect is None."""
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            except subprocess.TimeoutExpired:
                process.kill()
                raise
        assert expect in (None, process.returncode), f"exit {process.returncode}\n{stdout}{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *arguments: str | Path, **options: Any) -> Any:
        return json.loads(self(arguments[0], "--json", *arguments[1:], **options).stdout)

    def strace(self, *options: str | Path) -> list[str | Path]:
        """A prefix. LeakSanitizer cannot work under a tracer."""
        no_leak_check = f"ASAN_OPTIONS={SANITIZERS['ASAN_OPTIONS']}:detect_leaks=0"
        return ["strace", "-f", "-E", no_leak_check, *options]

    def settle(self) -> None:
        """The cache does not trust the time of a file that was written this very instant."""
        time.sleep(0.05)

    def record(self, out: Path | None = None) -> Any:
        return json.loads(((out or self.out) / "jarferry.json").read_text())


def snapshot(folder: Path) -> dict[str, bytes]:
    """Every file below a folder, to compare with another time or place."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
