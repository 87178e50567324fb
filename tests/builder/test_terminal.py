"""What reaches the terminal, and what a Windows shell hands over."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from tests.support.commands import invoke
from tests.support.samples import small_bpe
from tokplay.cli import main
from tokplay.support.console import echo, say, warn

ESCAPE = "\x1b]0;title\x07\x9b2J"
SHOWN = r"\x1b]0;title\x07\x9b2J"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small_bpe().save("small.json")


@pytest.mark.parametrize(
    ("arguments", "config"),
    [
        (["build"], f"{json.dumps(ESCAPE)} = 1"),
        (["build"], f"[[tokenizer]]\nsource = {json.dumps(f'./{ESCAPE}.json')}"),
        (["encode", "small.json", "--file", ESCAPE], ""),
        (["list", ESCAPE], ""),
    ],
)
def test_escapes_in_an_error_are_spelt_out(arguments, config):
    Path("tokplay.toml").write_text(config)
    result = invoke(*arguments, color=True)
    assert result.exit_code
    assert not set(result.output) & set("\x1b\x07\x9b")
    assert "]0;title" in result.output


@pytest.mark.parametrize("write", [echo, say, warn])
def test_escapes_in_a_message_are_spelt_out(write, capsys):
    write(f"ಕ\u200d\n{ESCAPE}\r\u202e")
    assert "".join(capsys.readouterr()).endswith(f"ಕ\u200d\n{SHOWN}\\r\\u202e\n")


def test_on_windows_text_is_taken_as_typed_and_paths_are_expanded(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tokplay", *arguments])
        main(standalone_mode=False)
        return capsys.readouterr().out

    windows = SimpleNamespace(**{**vars(click.core.os), "name": "nt"})
    monkeypatch.setattr(click.core, "os", windows)
    for text in ("*", "~", "$HOME"):
        assert json.loads(run("encode", "small.json", text, "--json"))["ids"] == (
            small_bpe().encode(text).ids
        )
    assert "small" in run("verify", "sm*.json")
