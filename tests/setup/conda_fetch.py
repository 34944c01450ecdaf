"""Usage: conda_fetch.py SPEC FOLDER

Installs one conda-forge package without its dependencies: each Gradle would bring a JDK of its own.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler


async def fetch(spec: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        gateway = rattler.Gateway(cache_dir=Path(scratch))
        platforms = [rattler.Subdir.current(), rattler.Subdir("noarch")]
        found = await gateway.query(["conda-forge"], platforms, [spec], recursive=False)
        builds = [build for group in found for build in group if "__win" not in build.depends]
        if not builds:
            sys.exit(f"conda-forge has no {spec} for {platforms[0]}")
        newest = max(builds, key=lambda build: (build.version, build.build_number))
        await rattler.install([newest], folder, cache_dir=Path(scratch), show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1], Path(sys.argv[2])))
