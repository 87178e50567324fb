"""`tokplay train`, on files as people save them."""

import gzip
import json
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

import tokplay
from tests.support.commands import COMMAND, heed_interrupts
from tests.support.vocabularies import udhr
from tokplay.cli import main
from tokplay_core.training.corpus import split_corpus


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
    corpus = split_corpus([text * 2])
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
    corpus = split_corpus([" ".join(words) + " " + "中" * 2500])
    assert corpus.held_out
    found = " ".join(corpus.training + corpus.held_out)
    assert sorted(found.replace("中", "").split()) == sorted(words)
    assert found.count("中") == 2500


def test_the_function_returns_what_json_prints(text, capsys):
    report = tokplay.train(save("kn.txt", text), "out/kn.json", vocab_size=600)
    assert capsys.readouterr().out == ""
    assert json.loads(train("kn.txt", "--json").stdout) == report
    assert report["vocab_size"] == Tokenizer.from_file("out/kn.json").get_vocab_size()
    with pytest.raises(tokplay.TokplayError, match='Did you mean "unigram"'):
        tokplay.train("kn.txt", "out/kn.json", model="unigrm")


def test_a_dash_is_standard_output_and_force_replaces_another_file(text):
    expected = trained_on(save("kn.txt", text))
    assert train("kn.txt", "-o", "-").stdout_bytes == expected
    train("kn.txt", "-o", save("notes.txt", "mine"), "--force")
    assert Path("notes.txt").read_bytes() == expected


def test_a_trained_file_that_was_edited_since_is_not_replaced(text):
    corpus, output = save("kn.txt", text), Path("kn.json")
    tokplay.train(corpus, output, vocab_size=600)
    output.write_bytes(edited := output.read_bytes() + b" ")
    with pytest.raises(tokplay.TokplayError, match="has changed since"):
        tokplay.train(corpus, output, vocab_size=600)
    assert output.read_bytes() == edited


def test_byte_level_learns_line_ends_and_indentation():
    code = "".join(f"def f{n}(x):\n    if x:\n        return {n}\n\n\n" for n in range(40))
    train(save("code.txt", code), "--pre-tokenizer", "byte-level")
    library = Tokenizer(models.BPE())
    library.pre_tokenizer = spelling = pre_tokenizers.ByteLevel(add_prefix_space=False)
    options = {"min_frequency": 2, "initial_alphabet": spelling.alphabet(), "show_progress": False}
    library.train_from_iterator([code], trainers.BpeTrainer(**options))
    sample = "def f(x):\n    if x:\n        return x\n\n\ndef"
    assert Tokenizer.from_file("out/kn.json").encode(sample).tokens == library.encode(sample).tokens


@pytest.mark.parametrize("model", ["bpe", "unigram", "wordpiece"])
def test_nothing_is_learnt_from_what_occurs_once(model):
    text = udhr("eng") + "\nWrite to zqjx.kvw@wxq.example today."
    train(save("en.txt", text), "--model", model, "--vocab-size", "8000")
    vocabulary = Tokenizer.from_file("out/kn.json").get_vocab()
    assert "@" in vocabulary
    assert [it for it in vocabulary if any(part in it for part in ("zq", "jx", "kv", "@w"))] == []


def test_ctrl_c_stops_the_unigram_trainer():
    rng = random.Random(0)
    save("long.txt", "".join(rng.choices("abcdefghijklmnop  \n", k=3_000_000)))
    command = [*COMMAND, "train", "long.txt", "--model", "unigram", "-o", "out.json"]
    with subprocess.Popen(
        command, preexec_fn=heed_interrupts, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any(line.startswith("Training") for line in process.stderr)
            time.sleep(4)  # Until the library has the lines, and Python no longer runs.
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=5) == 1
            assert process.stderr.read().strip() == "Aborted!"
        finally:
            process.kill()
    assert not Path("out.json").exists()


def test_a_tiny_corpus_is_trained_with_warnings():
    result = train(save("tiny.txt", "hello hello"))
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
        (["good.txt", "-o", "./good.txt"], "is an input"),
        (["-o", "good.txt", "blank.txt"], "add --force"),
        (["good.txt", "-o", "good.txt", "--force"], "is an input"),
        (["good.txt", "-o", "model/tokenizer.json"], "add --force"),
        (["good.txt", "-o", "good.txt/kn.json"], "Cannot write"),
    ],
)
def test_a_failure_names_its_cause_and_loses_nothing(arguments, cause):
    files = {
        "good.txt": b"hello",
        "blank.txt": b" \r\n",
        "binary.txt": b"hello\0\0",
        "pointer.txt": b"version https://git-lfs.github.com/spec/v1\n",
        "out/kn.json": (Path(__file__).parent / "first_release/bpe.json").read_bytes(),
        "model/tokenizer.json": Tokenizer(models.BPE()).to_str().encode(),
        "src/a.py": b"hello",
    }
    for name, content in files.items():
        save(name, content)
    assert cause in train(*arguments, status=1).stderr
    assert {name: Path(name).read_bytes() for name in files} == files
