"""Programs that `make test` found on PATH or installed."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SEARCH_PATH = os.pathsep.join([os.environ["PATH"], str(ROOT / ".tools" / "bin")])


def program(*names):
    """The path of the first of these that is installed."""
    for name in names:
        if path := shutil.which(name, path=SEARCH_PATH):
            return path
    pytest.fail(f"{names[0]} is not installed. Run `make tools`.")
