"""Real Maven: builds, and class paths resolved from coordinates."""

import hashlib
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from support import tools

MVN = ["mvn", "--batch-mode", "--no-transfer-progress"]
DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"


def run(project: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Runs mvn in a project's folder, and raises if it fails."""
    environment = tools.java_environment(MAVEN_OPTS=" ".join(tools.QUICK_JVM))
    return tools.run(*MVN, *arguments, cwd=project, env=environment)


def build(project: Path, *arguments: str, env: Mapping[str, str]) -> str:
    """Runs mvn in a test's own environment, where it may download, and returns its console."""
    own = {"JAVA_HOME": str(tools.tool("jdk17")), "MAVEN_OPTS": " ".join(tools.QUICK_JVM)}
    with tools.locked("maven"):
        result = tools.run(*MVN, *arguments, cwd=project, env=dict(env) | own)
    return result.stdout + result.stderr


def dependencies_xml(coordinates: Sequence[str], exclude: Sequence[str] = ()) -> str:
    """A <dependency> for each group:artifact:version[:classifier], less each group:artifact."""

    def elements(names: Sequence[str], coordinate: str) -> str:
        parts = zip(names, coordinate.split(":"), strict=False)
        return "".join(f"<{name}>{value}</{name}>" for name, value in parts)

    names = ("groupId", "artifactId", "version", "classifier")
    exclusions = "".join(f"<exclusion>{elements(names, each)}</exclusion>" for each in exclude)
    return "\n".join(
        f"<dependency>{elements(names, each)}<exclusions>{exclusions}</exclusions></dependency>"
        for each in coordinates
    )


def read_class_path(file: Path) -> list[Path]:
    """The jars in a file written by dependency:build-classpath."""
    return [Path(entry) for entry in file.read_text().strip().split(":") if entry]


def resolve(*coordinates: str, exclude: Sequence[str] = (), transitive: bool = True) -> list[Path]:
    """The runtime class path in Maven's order. Only the first call for a request runs Maven."""
    pom = f"""<project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>jarferry.tests</groupId><artifactId>resolve</artifactId><version>1</version>
      <dependencies>{dependencies_xml(coordinates, exclude if transitive else ["*:*"])}</dependencies>
    </project>"""
    answer = tools.ROOT / "class-paths" / hashlib.sha256(pom.encode()).hexdigest()[:24]

    def is_current() -> bool:
        return answer.exists() and all(jar.exists() for jar in read_class_path(answer))

    if not is_current():
        # Maven 3.8 does not guard its local repository against a second download of one file.
        with tools.locked("maven"):
            if not is_current():
                _resolve_into(answer, pom)
    return read_class_path(answer)


def _resolve_into(answer: Path, pom: str) -> None:
    answer.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=answer.parent) as scratch:
        project = Path(scratch)
        (project / "pom.xml").write_text(pom)
        goal = f"{DEPENDENCY_PLUGIN}:build-classpath"
        run(project, goal, "-DincludeScope=runtime", "-Dmdep.outputFile=class-path")
        (project / "class-path").replace(answer)


def jar(coordinate: str) -> Path:
    """One artifact, without its dependencies."""
    return resolve(coordinate, transitive=False)[0]


def join(jars: Sequence[Path]) -> str:
    """The jars as a Java class path."""
    return ":".join(map(str, jars))
