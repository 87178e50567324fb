"""The recipes in docs/guides/count-a-dataset.md."""

import doctest
import json
import re
import shlex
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


def test_the_commands_print_what_the_page_shows(lengths, monkeypatch):
    monkeypatch.setattr(sys.modules["tokplay.cli.count"], "_is_terminal", lambda: True)
    for command, shown in re.findall(r"(?s)\$ tokplay (.*?)\n(.*?)```", PAGE):
        printed = invoke(*shlex.split(command)).stdout
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
    assert re.search(r"Tokens +(\d+)", PAGE)[1] == str(sum(lengths))


def test_the_script_keeps_the_rows_that_fit(lengths):
    exec(re.search(r"(?s)```python\n(.*?)```", PAGE)[1], {})
    rows = zip(Path("train.jsonl").read_bytes().splitlines(), lengths, strict=True)
    kept = Path("clean.jsonl").read_bytes().splitlines()
    assert kept == [row for row, length in rows if length <= 56]
