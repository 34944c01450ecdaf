"""Asks for the verdict on small jobs, with isolation off."""

import json
from pathlib import Path

from support import jars, maven
from support.command import Jarferry


def text_library(*members: str) -> dict[str, bytes]:
    """One version of the class lib.Text."""
    return jars.classes(f"package lib; public class Text {{ {' '.join(members)} }}")


class Check:
    """check(APP, DEPENDENCY..., sparks={FILE: ENTRIES}, settings=[...]) gives `check --json`.

    The application is a jar's entries, and a dependency is a pair of a file name and entries."""

    def __init__(self, jarferry: Jarferry) -> None:
        self.jarferry = jarferry
        self.home = jarferry.folder / "spark"

    def arguments(self, app, *dependencies, sparks=None, provided=(), settings=(), **spark):
        folder = self.jarferry.folder

        def class_path(listed):
            return maven.join(
                [
                    each if isinstance(each, Path) else jars.jar(folder / each[0], each[1])
                    for each in listed
                ]
            )

        words = [jars.jar(folder / "app-1.0.jar", app)]
        for option, listed in ("--class-path", dependencies), ("--provided", provided):
            words += [option, class_path(listed)] if listed else []
        if sparks is not False:
            words += ["--spark-home", jars.tiny_spark(self.home, sparks, **spark)]
        for setting in ["dependencies.isolate=none", *settings]:
            words += ["--set", setting]
        return words

    def __call__(self, *inputs, env=None, **options):
        """Runs twice, since the answer from the cache must be the same."""
        arguments = self.arguments(*inputs, **options)
        first, second = (
            self.jarferry("check", "--json", *arguments, expect=None, env=env or {}) for _ in "12"
        )
        assert (first.returncode, first.stdout) == (second.returncode, second.stdout)
        result = json.loads(first.stdout)
        assert first.returncode == (0 if result["verdict"]["passed"] else 1), first.stderr
        return result


def names(result, severity: str = "error") -> list[str]:
    return [each["name"] for each in result["findings"] if each["severity"] == severity]
