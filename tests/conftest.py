from pathlib import Path

import pytest

from support.command import Jarferry


@pytest.fixture
def jarferry(tmp_path: Path) -> Jarferry:
    """Runs the binary in tmp_path, with an empty cache and no Spark in its environment."""
    return Jarferry(tmp_path)
