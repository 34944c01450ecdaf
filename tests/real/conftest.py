"""Fixtures for the tests that use real Spark, HDFS and YARN."""

from collections.abc import Iterator

import pytest

from support import cluster as mini_cluster
from support import gradle as real_gradle
from support.spark import SPARKS, Spark


@pytest.fixture(scope="session")
def cluster() -> Iterator[mini_cluster.Cluster]:
    """One HDFS and YARN for the whole run: give each test HDFS paths of its own."""
    with mini_cluster.running() as started:
        yield started


@pytest.fixture(params=SPARKS, ids=str)
def spark(request: pytest.FixtureRequest) -> Spark:
    """Runs a test once for each Spark."""
    return request.param


@pytest.fixture(scope="session")
def gradle() -> Iterator[real_gradle.Gradle]:
    """The newest Gradle, whose daemon serves the whole run."""
    with real_gradle.running("gradle9") as started:
        yield started


@pytest.fixture(scope="module", params=["gradle7", "gradle8", "gradle9"])
def any_gradle(request: pytest.FixtureRequest, gradle) -> Iterator[real_gradle.Gradle]:
    """Runs a test once for each Gradle."""
    if request.param == gradle.name:
        yield gradle
    else:
        with real_gradle.running(request.param) as started:
            yield started


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Marks the tests that need the cluster, so that tests/run can run the others beside them."""
    for item in items:
        if "cluster" in item.fixturenames:
            item.add_marker(pytest.mark.yarn)
