"""The recipes in docs/guides/count-a-dataset.md."""

import doctest
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import invoke
from tests.support.programs import ROOT
from tests.support.screen import reference

PAGE = (ROOT / "docs/guides/count-a-dataset.md").read_text("utf-8")


@pytest.fixture
def lengths(tmp_path, monkeypatch):
    """Of the page's chats, which it saves, by transformers."""
    monkeypatch.chdir(tmp_path)
    name, rows = re.search(r"(?s)\$ cat (\S+)\n(.*?)\$ ", PAGE).groups()
    Path(name).write_text(rows, "utf-8")
    chats = [json.loads(row)["messages"] for row in rows.splitlines()]
    return list(map(len, reference("smollm2").apply_chat_template(chats)["input_ids"]))


def test_sizing_a_set_prints_what_the_page_shows(lengths, monkeypatch):
    command, shown = re.search(r"(?s)\$ tokplay (.*?)\n(.*?)```", PAGE).groups()
    monkeypatch.setattr(sys.modules["tokplay.cli.count"], "_is_terminal", lambda: True)
    result = invoke(*shlex.split(command))
    printed = result.stderr.splitlines(keepends=True)[-1] + result.stdout
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
    assert re.search(r"Tokens +(\d+)", shown)[1] == str(sum(lengths))


def test_datasets_map_in_two_processes(lengths):
    Path("recipe.py").write_text(re.search(r"(?s)```python\n(.*?)```", PAGE)[1], "utf-8")
    environment = os.environ | {"HF_DATASETS_CACHE": "cache", "HF_DATASETS_OFFLINE": "1"}
    subprocess.run([sys.executable, "recipe.py"], env=environment, check=True, timeout=120)
    kept = [json.loads(row)["tokens"] for row in Path("short.jsonl").read_text().splitlines()]
    assert kept == [length for length in lengths if length <= 48]
    assert 0 < len(kept) < len(lengths)
