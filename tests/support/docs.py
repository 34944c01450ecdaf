"""The README and the pages of docs/, for the tests that run their examples."""

import re

from support.tools import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(language: str) -> list[str]:
    """Every fenced block of a language, or with "" of none."""
    pattern = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    found = (block for page in PAGES for block in pattern.findall(page.read_text()))
    return [text for name, text in found if name == language]


def block(language: str, holding: str) -> str:
    """The one block that holds this text."""
    (text,) = (each for each in blocks(language) if holding in each)
    return text
