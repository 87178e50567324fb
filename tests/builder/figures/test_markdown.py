"""The Python-Markdown extension with no MkDocs around it."""

import pytest
from markdown import markdown

from tests.support.sites import read_manifest
from tokplay import TokplayError


def convert(options):
    settings = {"tokplay.markdown": {"output": "out/play", "url": "/docs/play"}}
    source = f"Text\n\n```tokplay {options}\none two\n```"
    return markdown(source, extensions=list(settings), extension_configs=settings)


def test_pages_fill_one_playground(project, save_words, monkeypatch):
    monkeypatch.chdir(project)
    save_words("more.json")
    assert '<script src="/docs/play/embed.js"' in convert("tokenizer=words.json count=2")
    assert 'data-id="2">two<' in convert("tokenizer=more.json")
    built = read_manifest(project / "out/play")["tokenizers"]
    assert [entry["id"] for entry in built] == ["more", "words"]
    with pytest.raises(TokplayError, match=r"Line 3, ```tokplay .*Set count to 2"):
        convert("tokenizer=words.json count=1")
