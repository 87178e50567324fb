"""The command group, `list` and `encode`, and the same from Python."""

import json
import subprocess
from pathlib import Path

import pytest

import tokplay
from tests.support.commands import COMMAND, imported_by, invoke, run
from tests.support.samples import SAVED_AS, small_bpe
from tests.support.sites import read_manifest
from tokplay.sources.catalog import catalog


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small_bpe().save("small.json")


def expected(text):
    encoding = small_bpe().encode(text)
    offsets = list(map(list, encoding.offsets))
    return {"ids": encoding.ids, "tokens": encoding.tokens, "offsets": offsets}


def test_help_imports_no_large_library():
    imported = imported_by("--help")
    assert "click" in imported
    assert not imported & {"transformers", "tokenizers", "tiktoken", "pydantic", "jinja2"}


def test_list_shows_the_catalog():
    rows = [line.split() for line in invoke("list").stdout.splitlines()[1:]]
    assert [row[0] for row in rows] == list(catalog())
    assert ["gemma-2", "google/gemma-2-9b-it", "no", "gated"] in rows


@pytest.mark.parametrize("text", ["hi ಕ🙂<fin>", ""])
def test_encode_prints_json(text):
    assert json.loads(invoke("encode", "small.json", text, "--json").stdout) == expected(text)


def test_encode_prints_a_table_and_the_counters():
    header, first, second, counters = invoke("encode", "small.json", "hi hi").stdout.splitlines()
    assert header.split() == ["ID", "OFFSETS", "TOKEN"]
    assert (first.split(), second.split()) == (["256", "0-2", "hi"], ["257", "2-5", "Ġhi"])
    assert counters == "Tokens: 2  Characters: 5  Compression: 2.500"


def test_control_characters_in_a_token_do_not_reach_the_terminal():
    tokenizer = small_bpe()
    tokenizer.add_tokens(["\x1b[2J"])
    tokenizer.save("small.json")
    assert r"'\x1b[2J'" in invoke("encode", "small.json", "\x1b[2J").stdout


def test_a_files_or_a_pipes_line_ends_are_counted_as_they_are():
    data = SAVED_AS["UTF-16"]("hi\nಕ\n")
    Path("tëxt 1.TXT").write_bytes(data)
    for way in (["--file", "tëxt 1.TXT"], ["--file", "-"], []):
        result = invoke("encode", "small.json", "--json", *way, input=data)
        assert json.loads(result.stdout) == expected("hi\r\nಕ\r\n")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["encode"], 2, "Missing argument"),
        (["encode", "small.json", "a", "--file", "b"], 2, "not both"),
        (["encod"], 2, "No such command"),
        (["encode", "small.json", "--file", "absent.txt"], 1, "absent.txt: No such file"),
        (["encode", "small.json", "--file", "."], 1, "Cannot read"),
        (["encode", "small.json", "--file", "latin.txt"], 1, "save it as UTF-8"),
        (["encode", "small.json", "--file", "huge.txt"], 1, "larger than the limit"),
        (["encode", "small.json", "a", "-c", "absent.toml"], 1, "absent.toml"),
        (["encode", "x" * 300 + ".json", "a"], 1, "too long"),
        (["encode", "a\0.json", "a"], 1, "Cannot read"),
        (["encode", "small.json", "d\udce9j\udce0 vu"], 1, "TEXT is not UTF-8"),
        (["verify", "small.json", "--corpus", "empty.txt"], 1, "holds no text"),
    ],
)
def test_exit_statuses(arguments, status, message):
    Path("latin.txt").write_bytes("déjà vu".encode("latin-1"))
    Path("empty.txt").touch()
    with Path("huge.txt").open("wb") as file:
        file.truncate(50_000_000_000)
    result = invoke(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyboardInterrupt(), "Aborted"),
        (OSError(28, "No space left on device", "a/b"), "a/b: No space left on device"),
        (MemoryError(), "not enough memory"),
    ],
)
def test_a_fault_ends_with_a_message(monkeypatch, error, message):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("tokplay.api.arguments.open_source", fail)
    result = invoke("encode", "small.json", "hi")
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_closed_pipe_ends_quietly():
    command = [*COMMAND, "encode", "small.json", "x" * 50_000]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        complaint = process.stderr.read()
    assert process.returncode == 1
    assert b"pipe" not in complaint.lower()


def test_a_terminal_without_unicode_gets_escapes():
    assert r"\u0120hi" in run("encode", "small.json", " hi", PYTHONIOENCODING="cp1252").stdout


def test_text_in_utf8_is_understood_under_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert json.loads(run("encode", "small.json", "é", "--json", **locale).stdout) == expected("é")


def test_load_takes_an_id_of_the_config_and_a_path_object():
    Path("other.toml").write_text('[[tokenizer]]\nid = "mine"\nsource = "small.json"')
    assert tokplay.load("mine", config="other.toml").encode("hi")["ids"] == expected("hi")["ids"]
    assert tokplay.load(Path("small.json").rename("gpt2")).encode("hi")["ids"] == [256]


def test_build_from_python():
    site = tokplay.build(["a=small.json", Path("small.json")], output="out")
    assert [entry["id"] for entry in read_manifest(site)["tokenizers"]] == ["a", "small"]
