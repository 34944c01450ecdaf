"""Finds the bench_* functions of tests/bench/bench_*.py, runs them and prints one table."""

import argparse
import importlib
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from bench.harness import Bench
from bench.rows import Row, table

Benchmark = Callable[[Bench], Iterable[Row]]


def discover() -> dict[str, Benchmark]:
    """Every benchmark by its name: bench_first in bench_pack.py is pack.first."""
    found: dict[str, Benchmark] = {}
    for file in sorted(Path(__file__).parent.glob("bench_*.py")):
        module = importlib.import_module(f"bench.{file.stem}")
        for name, function in vars(module).items():
            if name.startswith("bench_") and callable(function):
                found[f"{file.stem}.{name}".replace("bench_", "")] = function
    return found


def main() -> int:
    benchmarks = discover()
    parser = argparse.ArgumentParser(prog="tests/bench/run")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a suite, or SUITE.BENCHMARK")
    parser.add_argument("--list", action="store_true", help="print the benchmarks' names")
    parser.add_argument("--quick", action="store_true", help="one run each, to try a benchmark")
    options = parser.parse_args()
    if options.list:
        print(*benchmarks, sep="\n")
        return 0
    if "JARFERRY" not in os.environ:
        parser.error("set JARFERRY to an optimised build, or use make bench")

    chosen: list[str] = []
    for wanted in options.names:
        matches = [name for name in benchmarks if wanted in (name, name.split(".")[0])]
        if not matches:
            parser.error(f"no benchmark is named {wanted}; there are {', '.join(benchmarks)}")
        chosen += matches

    jarferry = Path(os.environ["JARFERRY"]).absolute()
    rows: list[Row] = []
    for name in chosen or benchmarks:
        print(f"== {name}", file=sys.stderr)
        try:
            with ExitStack() as cleanup:
                scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="bench-"))
                for row in benchmarks[name](Bench(jarferry, Path(scratch), cleanup, options.quick)):
                    rows.append(row)
        except Exception:
            # One broken benchmark must not cost the figures of the others.
            traceback.print_exc()
            rows.append(Row(name, "did not run", met=False))
    print(table(rows))
    return int(any(row.met is False for row in rows))


if __name__ == "__main__":
    sys.exit(main())
