"""Classes compiled from source, jars, and a tiny folder shaped like Spark's. Nothing is fetched."""

import hashlib
import re
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from support import tools

Entries = Mapping[str, bytes | str]
MANIFEST = "META-INF/MANIFEST.MF"
JAVAC = Path(shutil.which("javac") or "javac").resolve()
JAVA = JAVAC.with_name("java")


def classes(*sources: str, against: Entries | None = None, release: int = 8) -> dict[str, bytes]:
    """Compiles Java sources to {entry name: bytes}. javac runs only the first time."""
    request = repr((JAVAC, sources, sorted((against or {}).items()), release))
    result = tools.ROOT / "classes" / hashlib.sha256(request.encode()).hexdigest()[:24]
    if not result.exists():
        result.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=result.parent) as scratch:
            _compile(Path(scratch), sources, against or {}, release).replace(result)
    return read(result)


def _compile(folder: Path, sources: Sequence[str], against: Entries, release: int) -> Path:
    files = []
    for number, source in enumerate(sources):
        public = re.search(r"public (?:\w+ )*(?:class|@?interface|enum|record) (\w+)", source)
        files.append(folder / str(number) / f"{public[1] if public else 'Source'}.java")
        files[-1].parent.mkdir()
        files[-1].write_text(source)
    out = folder / "out"
    options = ["--release", str(release), "-encoding", "UTF-8", "-nowarn", "-proc:none", "-d", out]
    options += ["-cp", jar(folder / "against.jar", against), *(f"-J{f}" for f in tools.QUICK_JVM)]
    subprocess.run([JAVAC, *options, *files], check=True)
    compiled = {str(file.relative_to(out)): file.read_bytes() for file in out.rglob("*.class")}
    return jar(folder / "result.jar", dict(sorted(compiled.items())))


def jar(path: Path, *entries: Entries, manifest: Mapping[str, str] | None = None) -> Path:
    """Writes a jar with fixed times. Of two entries with one name the later counts."""
    merged: dict[str, bytes | str] = {}
    if manifest is not None:
        lines = {"Manifest-Version": "1.0", **manifest}
        merged[MANIFEST] = "".join(f"{key}: {value}\r\n" for key, value in lines.items()) + "\r\n"
    for each in entries:
        merged |= each
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in merged.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def folder(path: Path, entries: Entries) -> Path:
    """Writes the entries as files, like a build's class folder."""
    for name, content in entries.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path: Path) -> dict[str, bytes]:
    """A zip's files, in its order."""
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def manifest_of(path: Path) -> dict[str, str]:
    """The main attributes."""
    main = read(path)[MANIFEST].replace(b"\r\n ", b"").decode().split("\r\n\r\n")[0]
    return dict(line.split(": ", 1) for line in main.split("\r\n"))


def main_class(name: str = "demo.App", body: str = "", against: Entries | None = None) -> Entries:
    """A class whose main method has this body."""
    package, _, simple = name.rpartition(".")
    main = f"public static void main(String[] arguments) throws Exception {{ {body} }}"
    return classes(f"package {package}; public class {simple} {{ {main} }}", against=against)


def java(*arguments: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a real JVM. The caller checks the exit code."""
    command = [JAVA, *tools.QUICK_JVM, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def tiny_spark(
    home: Path,
    extra: Mapping[str, Entries] | None = None,
    version: str = "3.5.5",
    scala: str = "2.12.18",
    hadoop: str | None = "3.3.4",
) -> Path:
    """Holds what pack reads of a distribution, and the extra jars by file name. It runs nothing."""
    binary = scala.rpartition(".")[0]
    stubs = classes(
        "package org.apache.spark; public class SparkContext {}",
        "package org.apache.spark.deploy.yarn; public class ApplicationMaster {}",
        "package org.apache.hadoop.conf; public class Configuration {}",
        "package scala; public class Predef {}",
    )

    def stub(name: str) -> Entries:
        return {key: value for key, value in stubs.items() if key.endswith(f"/{name}.class")}

    core = {"spark-version-info.properties": f"version={version}\n", **stub("SparkContext")}
    library = {"library.properties": f"version.number={scala}\n", **stub("Predef")}
    contents: dict[str, Entries] = {
        f"spark-core_{binary}-{version}.jar": core,
        f"spark-yarn_{binary}-{version}.jar": stub("ApplicationMaster"),
        f"scala-library-{scala}.jar": library,
    }
    if hadoop:
        common = {"common-version-info.properties": f"version={hadoop}\n", **stub("Configuration")}
        contents[f"hadoop-client-api-{hadoop}.jar"] = common
    for name, entries in (contents | dict(extra or {})).items():
        jar(home / "jars" / name, entries)
    return home
