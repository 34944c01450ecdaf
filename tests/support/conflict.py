"""A library in two releases, the older of them Spark's, and a job that needs the newer."""

from dataclasses import dataclass
from pathlib import Path

from support import jars, maven
from support.command import Jarferry

PREFIX = "jarferry/isolated/"


def text_class(release: str, members: str = "") -> str:
    return f"""package com.acme.text;
    public class Text {{
        public static String check(boolean ok) {{ return "{release}"; }}
        {members}
    }}"""


NEW_METHOD = 'public static String check(boolean ok, int code) { return "new " + code; }'
NEW_CALL = "System.out.println(com.acme.text.Text.check(true, 7));"


def old_text() -> jars.Entries:
    return jars.classes(text_class("old"))


def new_text() -> jars.Entries:
    return jars.classes(text_class("new", NEW_METHOD))


@dataclass
class Job:
    """Its jars lie in the test's folder; the first is the application, with the class demo.App."""

    jarferry: Jarferry
    spark_home: Path
    application: Path
    class_path: list[Path]

    @classmethod
    def of(
        cls,
        jarferry: Jarferry,
        application: jars.Entries,
        libraries: dict[str, jars.Entries],
        sparks: dict[str, jars.Entries],
    ) -> "Job":
        folder = jarferry.folder
        return cls(
            jarferry,
            jars.tiny_spark(folder / "spark", sparks),
            jars.jar(folder / "app.jar", application, manifest={"Main-Class": "demo.App"}),
            [jars.jar(folder / name, entries) for name, entries in libraries.items()],
        )

    @property
    def inputs(self) -> list[str | Path]:
        class_path = ["--class-path", maven.join(self.class_path)] if self.class_path else []
        return [self.application, "--spark-home", self.spark_home, *class_path]

    def pack(self, *options: str | Path, **run_options) -> str:
        result = self.jarferry("pack", *self.inputs, *options, **run_options)
        return result.stdout + result.stderr

    def shipped(self, name: str) -> dict[str, bytes]:
        return jars.read(self.jarferry.out / "lib" / name)

    def is_untouched(self, name: str) -> bool:
        shipped, given = self.jarferry.out / "lib" / name, self.jarferry.folder / name
        return shipped.read_bytes() == given.read_bytes()

    @property
    def isolated(self) -> list[list[str]]:
        """The jars of each isolated library, according to the record."""
        isolation = self.jarferry.record()["isolation"] or {"libraries": []}
        return [library["jars"] for library in isolation["libraries"]]

    def run(self) -> str:
        """What the packed job prints in a real JVM, behind Spark's jars."""
        return _run(f"{self.spark_home}/jars/*:{self.jarferry.out / 'app.jar'}")

    def run_as_built(self) -> str:
        return _run(maven.join([self.application, *self.class_path]))


def _run(class_path: str) -> str:
    result = jars.java("-Dfile.encoding=UTF-8", "-cp", class_path, "demo.App")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
