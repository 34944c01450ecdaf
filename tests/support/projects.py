"""A small shop's build, as Gradle and Maven projects over a repository that is made on the spot.

The jobs `etl` and `report` share the module `core`. Nothing here needs a real Spark.
"""

import hashlib
import json
from pathlib import Path

from support import jars

GROUP = "test.jarferry"


def java_class(name: str, body: str = "") -> dict[str, str]:
    return {f"src/main/java/shop/{name}.java": f"package shop;\npublic class {name} {{ {body} }}\n"}


def job(name: str, prints: str = "Core.name()") -> dict[str, str]:
    main = f"public static void main(String[] arguments) {{ System.out.println({prints}); }}"
    return java_class(name, main)


def core(name: str) -> dict[str, str]:
    return java_class("Core", f'public static String name() {{ return "{name}"; }}')


def dependency(name: str, **elements: str) -> str:
    values = {"groupId": GROUP, "artifactId": name, "version": "1.0", **elements}
    inside = "".join(f"<{key}>{value}</{key}>" for key, value in values.items())
    return f"<dependency>{inside}</dependency>"


def pom(name: str, *dependencies: str, version: str = "1.0", rest: str = "") -> str:
    return f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>{GROUP}</groupId>
  <artifactId>{name}</artifactId>
  <version>{version}</version>
  <dependencies>{"".join(dependencies)}</dependencies>
  {rest}
</project>
"""


def publish(repository: Path, name: str, *dependencies: str, version: str = "1.0") -> None:
    """A library with one resource, and a second jar with the classifier linux."""
    folder = repository / GROUP.replace(".", "/") / name / version
    for stem in (f"{name}-{version}", f"{name}-{version}-linux"):
        jars.jar(folder / f"{stem}.jar", {f"{stem}.txt": stem})
    (folder / f"{name}-{version}.pom").write_text(pom(name, *dependencies, version=version))
    for file in list(folder.iterdir()):
        Path(f"{file}.sha1").write_text(hashlib.sha1(file.read_bytes()).hexdigest())


def write_shop(root: Path, spark_home: Path) -> Path:
    """The sources, the settings and repository/. The caller adds the build files."""
    repository = root / "repository"
    for name in ("alpha", "beneath", "driver", "annotations", "testkit"):
        publish(repository, name)
    publish(repository, "zulu", dependency("beneath"))
    publish(repository, "nightly", version="2.0-SNAPSHOT")
    jars.folder(root / "core", core("first"))
    jars.folder(root / "etl", job("Etl"))
    jars.folder(root / "report", job("Report"))
    return jars.folder(root, {"jarferry.ini": f"[spark]\nhome = {spark_home}\n"})


def described(description: Path, key: str) -> list[str]:
    """A list of a build description, as NAME:VERSION[:CLASSIFIER], with * after a module."""

    def short(entry: dict[str, str]) -> str:
        name = entry.get("coordinates", Path(entry["path"]).name).removeprefix(f"{GROUP}:")
        classifier = f":{entry['classifier']}" if "classifier" in entry else ""
        return name + classifier + ("*" if entry.get("module") else "")

    return [short(entry) for entry in json.loads(description.read_text())[key]]


def run_thin_jar(out: Path) -> str:
    """What the job prints on a plain JVM, which follows the thin jar's Class-Path."""
    (thin_jar,) = out.glob("*.jar")
    result = jars.java("-jar", thin_jar)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def archive_of(out: Path) -> Path:
    (archive,) = out.glob("spark-libs-*.zip")
    return archive
