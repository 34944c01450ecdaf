"""The folders of src/ depend one way, and each library has one user."""

import re

import pytest

from support.tools import REPOSITORY

LAYERS = "base zip bundle jvm config classpath linkage relocate plan package deploy adopt cli"
SOURCES = sorted((REPOSITORY / "src").glob("*/*.[ch]"))


def includes(source, pattern):
    return re.findall(f"^#include {pattern}", source.read_text(), re.MULTILINE)


def test_a_folder_includes_only_those_before_it():
    rank = {name: position for position, name in enumerate(LAYERS.split())}
    assert {source.parent.name for source in SOURCES} <= rank.keys()
    upwards = [
        (source.name, folder)
        for source in SOURCES
        for folder in includes(source, r'"(\w+)/')
        if rank[folder] > rank[source.parent.name]
    ]
    assert upwards == []


@pytest.mark.parametrize(
    ("header", "folder"), [("zip.h", "zip"), ("archive.h", "bundle"), ("ini.h", "config")]
)
def test_a_library_has_one_user(header, folder):
    assert {each.parent.name for each in SOURCES if includes(each, f"<{header}>")} == {folder}
