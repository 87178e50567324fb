"""`tokplay chunk` and `tokplay truncate`."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest

import tokplay
from tests.support.commands import COMMAND, invoke
from tests.support.screen import reference

PARAGRAPH = "The fort is\u2028old. " * 4
SECTIONS = [f"# {it}\r\n\r\n{PARAGRAPH}\r\n\r\n" for it in ("One", "ಎರಡು")]
DOCUMENT = "".join(SECTIONS)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    for name in ("docs/a.md", "docs/b.txt"):
        Path(name).write_bytes(DOCUMENT.encode())


def lines(*arguments, **options):
    result = invoke("chunk", "bert", *arguments, **options)
    assert result.exit_code == 0, result.stderr
    return list(map(json.loads, result.stdout.splitlines()))


def test_a_folder_gives_chunks_with_their_places_and_follows_markdown_by_name():
    chunks = lines("docs", "--limit", 30)
    assert chunks == tokplay.chunk("bert", "docs", limit=30)
    for chunk in chunks:
        assert list(chunk) == ["file", "start", "end", "tokens", "text"]
        assert chunk["text"] == DOCUMENT[chunk["start"] : chunk["end"]]
        assert chunk["tokens"] == len(reference("bert").encode(chunk["text"])) <= 30
    by_file = [[it["text"] for it in chunks if it["file"].endswith(end)] for end in ("md", "txt")]
    assert by_file[0] == SECTIONS != by_file[1]
    assert [it["text"] for it in lines("--limit", 30, "--markdown", input=DOCUMENT)] == SECTIONS


def test_the_limit_is_the_models_own():
    assert lines(input="word " * 600)[0]["tokens"] == reference("bert").model_max_length
    assert "Give --limit" in invoke("chunk", "tiktoken:r50k_base", "docs").stderr


def test_a_datasets_rows_are_named():
    Path("a.jsonl.gz").write_bytes(gzip.compress(b'{"text": "One"}\n{"text": "\\u0c95 [SEP]"}\n'))
    assert [(it["row"], it["text"]) for it in lines("a.jsonl.gz")] == [(1, "One"), (2, "ಕ [SEP]")]
    refused = invoke("chunk", "bert", "a.jsonl.gz", "--special-tokens", "refuse")
    assert refused.exit_code == 1
    assert "a.jsonl.gz, line 2: The text has the special token" in refused.stderr


def test_output_into_the_folder_is_not_read_back():
    Path("docs/a.md").write_text("Many words. " * 30_000)
    with Path("docs/z.jsonl").open("wb") as output:
        subprocess.run([*COMMAND, "chunk", "bert", "docs"], stdout=output, check=True, timeout=120)
    written = Path("docs/z.jsonl").read_text("utf-8").splitlines()
    assert {Path(json.loads(it)["file"]).name for it in written} == {"a.md", "b.txt"}


@pytest.mark.parametrize(
    ("given", "options", "kept"),
    [
        ("one\r\ntwo \x1b[0m three", ["--limit", 4], "one\r\ntwo \x1b"),
        ('{"text": "a"}\n{"text": "b c"}\n', ["--limit", 5, "--side", "left"], ' c"}\n'),
        ("", ["--limit", 5], ""),
        (" \n", ["--limit", 5], " \n"),
    ],
)
def test_truncate_prints_the_text_as_it_is(given, options, kept):
    result = invoke("truncate", "bert", *options, input=given)
    assert (result.exit_code, result.stdout_bytes.decode()) == (0, kept)


def test_truncate_takes_either_end_of_a_file_longer_than_one_text():
    Path("long.log").write_text("first\n" + "line of a log\n" * 800_000 + "last")
    for side, kept in [("right", "first\n"), ("left", "\nlast")]:
        assert invoke("truncate", "bert", "long.log", "--limit", 3, "--side", side).stdout == kept


def test_truncate_refuses_a_binary_file():
    result = invoke("truncate", "bert", "--limit", 5, input=b"\x89PNG\0\0\xff")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "binary" in result.stderr
