"""`read_texts`, which gives every command but `count` its corpus."""

import gzip
import io
import json
from pathlib import Path

import pytest

from tokplay import TokplayError
from tokplay.corpus import read_texts
from tokplay_core.datasets import containers, records
from tokplay_core.page.corpus import text_of
from tokplay_core.work import finish

CHAT = [{"role": "user", "content": "வணக்கம்"}, {"role": "assistant", "content": "Hello"}]


def test_rows_keep_their_places():
    Path("a.jsonl").write_text(f"\n{json.dumps({'messages': CHAT})}\n")
    Path("b.txt").write_text("one\ntwo\n")
    found = [(str(row.place), row.texts) for row in read_texts([Path("a.jsonl"), Path("b.txt")])]
    assert found == [("a.jsonl, line 2", ["வணக்கம்", "Hello"]), ("b.txt, line 1", ["one\ntwo\n"])]


def test_a_long_text_file_comes_in_passages(monkeypatch):
    for module in containers, records:
        monkeypatch.setattr(module, "MAX_ROW_CHARACTERS", 1000)
    monkeypatch.setattr(records, "_PASSAGE_CHARACTERS", 10)
    text = "a line of text\n" * 300 + "word " * 700 + "x" * 900
    Path("long.txt").write_text(text)
    rows = list(read_texts([Path("long.txt")]))
    assert "".join(row.texts[0] for row in rows) == text
    for place, (passage,), start, *_ in rows:
        assert text.startswith(passage, start)
        assert place.line == text.count("\n", 0, start) + 1
        assert len(passage) <= 500


def upload(name, data):
    file = io.BytesIO(data)
    file.name = name
    return [file]


def test_the_page_reads_a_datasets_texts_and_not_its_escapes():
    rows = (json.dumps({"text": "வணக்கம்"}) + "\n") * 2
    for file in upload("a.jsonl", rows.encode()), upload("a.gz", gzip.compress(rows.encode())):
        assert finish(text_of(file)) == "வணக்கம்\nவணக்கம்"
    with pytest.raises(TokplayError, match=r"a\.png is a binary file"):
        finish(text_of(upload("a.png", b"\x89PNG\0\0")))
