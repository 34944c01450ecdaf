from pathlib import Path

import pytest

from support import jars
from support.verdict import Check


@pytest.fixture
def spark_home(tmp_path: Path) -> Path:
    return jars.tiny_spark(tmp_path / "spark")


@pytest.fixture
def app(tmp_path: Path) -> Path:
    """A jar with one main class, demo.App, which needs nothing."""
    return jars.jar(tmp_path / "app-1.0.jar", jars.main_class())


@pytest.fixture
def pack(jarferry, app, spark_home):
    """pack(DEPENDENCY..., options=[...]) packs `app` for `spark_home` into jarferry.out."""

    def arguments(*class_path):
        listed = ["--class-path", ":".join(map(str, class_path))] if class_path else []
        return [app, "--spark-home", spark_home, *listed]

    def run(*class_path, options=(), **run_options):
        return jarferry("pack", *arguments(*class_path), *options, **run_options)

    run.arguments = arguments
    return run


@pytest.fixture
def check(jarferry) -> Check:
    return Check(jarferry)
