"""`tokplay train`, on files as people save them."""

import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from tokenizers import Tokenizer

from tests.support.vocabularies import udhr
from tokplay.cli import main
from tokplay.training.corpus import read_corpus


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def text():
    return udhr("kan")


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def train(*arguments, status=0):
    options = ["train", "-o", "out/kn.json", "--vocab-size", "600"]
    result = CliRunner().invoke(main, [*options, *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def trained_on(*corpora):
    train(*corpora)
    return Path("out/kn.json").read_bytes()


def test_the_report_is_on_lines_left_out_of_training(text):
    result = train(save("kn.txt", text * 2))
    corpus = read_corpus([Path("kn.txt")])
    assert set(corpus.held_out).isdisjoint(corpus.training)
    tokenizer = Tokenizer.from_file("out/kn.json")
    tokens = sum(len(tokenizer.encode(line)) for line in corpus.held_out)
    words = len(" ".join(corpus.held_out).split())
    report = " ".join(result.stdout.split())
    assert f"600 entries. On {len(corpus.held_out)} held-out lines ({words} words)" in report
    assert f"Tokens per word {tokens / words:.2f} Characters per token" in report
    assert "Unknown tokens 0.00% Byte tokens" in report
    assert "Cuts inside a syllable" in report


@pytest.mark.parametrize(
    "as_saved",
    [
        pytest.param(lambda text: text.encode("utf-8-sig"), id="byte order mark"),
        pytest.param(lambda text: text.replace("\n", "\r\n").encode("utf-16"), id="UTF-16, CRLF"),
        pytest.param(lambda text: text.replace("\n", "\r"), id="CR"),
        pytest.param(lambda text: "\n" + text.replace("\n", " \t\n \n\n"), id="blank lines"),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(text, as_saved):
    assert trained_on(save("ಕಥೆ é/My text.TXT", as_saved(text))) == trained_on(save("a.txt", text))


def test_a_folder_gives_its_text_files_once_each(text):
    lines = text.splitlines(keepends=True)
    save("corpus/one.TXT", "".join(lines[:30]))
    save("corpus/more/two.md", "".join(lines[30:]))
    for other in "credits.tsv", "._one.txt", ".git/notes.txt":
        save(f"corpus/{other}", "not part of it\n" * 50)
    assert "2 of 3 files" in train("corpus").stderr
    assert trained_on("corpus", "corpus/one.TXT") == trained_on(save("all.txt", text))


def test_a_dataset_teaches_its_texts_and_not_its_syntax(text):
    rows = "".join(json.dumps({"id": 1, "text": line}) + "\n" for line in text.splitlines())
    expected = trained_on(save("a.txt", text))
    assert trained_on(save("a.jsonl", rows)) == expected
    assert trained_on(save("a.txt.gz", gzip.compress(text.encode()))) == expected
    save("set/README.md", "About these rows")
    save("set/train.jsonl.gz", gzip.compress(rows.encode()))
    assert trained_on("set") == expected


def test_one_long_line_is_cut_and_nothing_is_lost(text):
    words = [f"{word}{number}" for number, word in enumerate(text.split() * 10)]
    corpus = read_corpus([Path(save("line.txt", " ".join(words) + " " + "中" * 2500))])
    assert corpus.held_out
    found = " ".join(corpus.training + corpus.held_out)
    assert sorted(found.replace("中", "").split()) == sorted(words)
    assert found.count("中") == 2500


def test_a_tiny_corpus_is_trained_with_warnings():
    result = train(save("tiny.txt", "hello"))
    assert "yields only" in result.stderr
    assert "nothing was measured" in result.stderr
    assert Tokenizer.from_file("out/kn.json").encode("hello").tokens == ["▁hello"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "Cannot read missing.txt"),
        (["blank.txt"], "blank.txt holds no text"),
        (["binary.txt"], "binary.txt is a binary file"),
        (["pointer.txt"], "Git LFS pointer"),
        (["src"], "src holds no .txt or .md file"),
        (["good.txt", "--vocab-size", "100"], "need at least 267 entries"),
        (["good.txt", "-o", "./good.txt"], "part of the corpus"),
        (["good.txt", "-o", "good.txt/kn.json"], "Cannot write"),
    ],
)
def test_a_failure_names_its_cause_and_loses_nothing(arguments, cause):
    files = {
        "good.txt": b"hello",
        "blank.txt": b" \r\n",
        "binary.txt": b"hello\0\0",
        "pointer.txt": b"version https://git-lfs.github.com/spec/v1\n",
        "out/kn.json": b"earlier",
        "src/a.py": b"hello",
    }
    for name, content in files.items():
        save(name, content)
    assert cause in train(*arguments, status=1).stderr
    assert {name: Path(name).read_bytes() for name in files} == files
