"""The job in examples/call-report, built by its own pom, and the answer that it must give."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from support import maven, tools
from support.spark import Spark

PROJECT = tools.REPOSITORY / "examples/call-report"
MAIN_CLASS = "com.example.calls.CallReport"

# The job's arguments are INPUT and a folder; it writes REPORT to report/part-*.csv there.
INPUT = PROJECT / "data/calls.csv"
REPORT = """\
country,calls,seconds,refunds
AU,1,180,0
CA,2,373,1
GB,3,575,1
US,3,630,1
unknown,1,12,0
"""


@dataclass(frozen=True)
class Example:
    """Shared by all tests: copy before changing anything."""

    jar: Path
    classes: Path
    class_path: list[Path]

    @property
    def pack_arguments(self) -> list[str]:
        return [str(self.jar), "--class-path", maven.join(self.class_path)]


def build(spark: Spark) -> Example:
    """Builds the job for one Spark. Maven runs again only after the sources change."""
    digest = hashlib.sha256(spark.version.encode())
    for source in [PROJECT / "pom.xml", *sorted((PROJECT / "src").rglob("*.java"))]:
        digest.update(source.read_bytes())
    copy = tools.ROOT / "examples" / digest.hexdigest()[:16]
    listing = copy / "target/class-path"

    with tools.locked(f"example-{spark}"):
        if not listing.exists() or not all(map(Path.exists, maven.read_class_path(listing))):
            shutil.copytree(PROJECT / "src", copy / "src", dirs_exist_ok=True)
            shutil.copy(PROJECT / "pom.xml", copy)
            with tools.locked("maven"):
                maven.run(
                    copy,
                    f"-Dspark.version={spark.version}",
                    f"-Dscala.binary.version={spark.scala}",
                    "-Djarferry.skip",
                    "package",
                    "dependency:build-classpath",
                    "-DincludeScope=runtime",
                    f"-Dmdep.outputFile={listing}",
                )
    target = listing.parent
    return Example(
        target / "call-report-1.0.jar", target / "classes", maven.read_class_path(listing)
    )


def local_report(output: Path) -> str:
    """What a run wrote to a local folder."""
    return "".join(part.read_text() for part in sorted(output.glob("report/part-*.csv")))
