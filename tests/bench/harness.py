"""Times whole processes side by side."""

import mmap
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from support import tools


def _nothing() -> None:
    pass


def _wake_free_memory() -> None:
    """A virtual machine hands idle pages back to its host, and whichever side next writes a large
    file would pay more for getting them back than for all its own work."""
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    with mmap.mmap(-1, 1 << 30, flags) as region:
        region.madvise(mmap.MADV_HUGEPAGE)
        region[:: mmap.PAGESIZE] = bytes(len(region) // mmap.PAGESIZE)


def remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


@dataclass(frozen=True)
class Side:
    """One side of a comparison: a command that must succeed."""

    name: str
    command: Sequence[str | Path]
    cwd: Path | None = None
    # The default is Bench.environment.
    env: Mapping[str, str] | None = None
    stdout: Path | None = None
    # Neither is timed. Removing an output in `after` saves writing it to disk.
    before: Callable[[], object] = _nothing
    after: Callable[[], object] = _nothing
    # A slow peer can have fewer runs than the rest, and none to warm up.
    runs: int | None = None
    warm_up: bool = True


@dataclass
class Timing:
    name: str
    samples: list[float] = field(default_factory=list)
    # Of the largest process in any run; a daemon that it talks to is not counted.
    peak_bytes: int = 0

    @property
    def seconds(self) -> float:
        return statistics.median(self.samples)


@dataclass(frozen=True)
class Bench:
    """What a benchmark is given. `cleanup` unwinds, and `scratch` goes, when it ends."""

    jarferry: Path
    scratch: Path
    cleanup: ExitStack
    quick: bool

    @property
    def cache(self) -> Path:
        """The XDG_CACHE_HOME of the commands: empty at first."""
        return self.scratch / "cache"

    @property
    def environment(self) -> dict[str, str]:
        return tools.java_environment(XDG_CACHE_HOME=str(self.cache), JARFERRY=str(self.jarferry))

    def run(self, *command: str | Path, cwd: Path | None = None) -> str:
        """Runs a set-up command, untimed, and returns its output."""
        return tools.run(*command, cwd=cwd or self.scratch, env=self.environment).stdout

    def compare(self, *sides: Side, runs: int = 7) -> list[Timing]:
        """Times the sides in turns, so that a slow spell of the machine falls on all of them."""
        for side in sides:
            if side.warm_up:
                self._measure(side)
        timings = [Timing(side.name) for side in sides]
        counts = [1 if self.quick else side.runs or runs for side in sides]
        rounds = max(counts)
        for turn in range(rounds):
            for side, timing, count in zip(sides, timings, counts, strict=True):
                # A side with fewer runs has them spread over the rounds.
                if (turn + 1) * count // rounds > turn * count // rounds:
                    seconds, peak_bytes = self._measure(side)
                    timing.samples.append(seconds)
                    timing.peak_bytes = max(timing.peak_bytes, peak_bytes)
        for timing in timings:
            samples = " ".join(f"{seconds:.3f}" for seconds in timing.samples)
            print(
                f"  {timing.name}: {samples} s, {timing.peak_bytes / 1e6:.0f} MB", file=sys.stderr
            )
        return timings

    def _measure(self, side: Side) -> tuple[float, int]:
        usage, log = self.scratch / "timed.usage", self.scratch / "timed.log"
        # A child of Python starts with Python's own peak memory, so GNU time stands between.
        command = ["time", "--format=%M", f"--output={usage}", *side.command]
        environment = side.env or self.environment
        side.before()
        os.sync()
        _wake_free_memory()
        with open(log, "a") as errors, open(side.stdout or log, "a") as output:
            errors.truncate(0)
            started = time.perf_counter()
            status = subprocess.call(
                command,
                cwd=side.cwd or self.scratch,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
            )
            seconds = time.perf_counter() - started
        if status != 0:
            reason = log.read_text(errors="replace")[-4000:]
            raise RuntimeError(f"{side.name} exited with {status}:\n{reason}")
        side.after()
        return seconds, int(usage.read_text()) * 1024
