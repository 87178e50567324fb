"""Verification must notice each kind of difference, so these tests plant some."""

import gzip
import json

import pytest

import tokplay
from tests.support.chats import byte_pair
from tests.support.commands import invoke
from tests.support.samples import SAVED_AS, small_bpe, small_json
from tokplay import TokplayError
from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.tokenizer_json import TokenizerJson
from tokplay.verification.cases import corpus_texts
from tokplay.verification.chats import check_chats
from tokplay.verification.compare import MismatchError, check_texts, shrink
from tokplay.verification.proof import prove
from tokplay_core.api.tokenizer import Tokenizer
from tokplay_core.codec import Codec

LONG_TEXT = "Some words before, hi ಕನ್ನಡ<fin>, and some more after. " * 5


@pytest.fixture
def reference():
    return TokenizerJson(small_json(), "small.json")


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOKPLAY_CACHE_DIR", str(tmp_path / "cache"))
    small_bpe().save("small.json")
    return "small.json"


def spoil_encode(monkeypatch, column, trigger):
    encode = Tokenizer.encode

    def spoilt(self, text, **options):
        result = encode(self, text, **options)
        return {**result, column: result[column][:-1]} if trigger in text else result

    monkeypatch.setattr(Tokenizer, "encode", spoilt)


@pytest.mark.parametrize("column", ["ids", "tokens", "offsets"])
def test_a_wrong_column_is_reported_with_the_smallest_input(reference, monkeypatch, column):
    spoil_encode(monkeypatch, column, "ನ್")
    with pytest.raises(MismatchError, match=rf"input is 'ನ್' \('\\u0ca8\\u0ccd'\)\.\n  {column}:"):
        check_texts(Codec(reference.export()), reference, ["fine", LONG_TEXT])


@pytest.mark.parametrize("column", ["word_ids", "type_ids", "sequence_ids", "special_tokens_mask"])
def test_the_proof_covers_the_details(reference, monkeypatch, column):
    encode = Tokenizer.encode

    def spoilt(self, text, **options):
        result = encode(self, text, **options)
        return {**result, column: [7, *result[column][1:]]} if options.get("text_pair") else result

    monkeypatch.setattr(Tokenizer, "encode", spoilt)
    with pytest.raises(MismatchError, match=rf"on the pair .*\n  {column}:"):
        prove(Codec(reference.export()), reference, [])


def test_wrong_decoding_is_noticed_with_and_without_special_tokens(reference):
    kept = reference.export()
    for token in kept["added_tokens"]:
        token["special"] = False
    with pytest.raises(MismatchError, match=r"'<fin>'\.\n  decoded text, skipping special tokens"):
        check_texts(Codec(kept), reference, [LONG_TEXT])
    with pytest.raises(MismatchError, match="decoded text:"):
        prove(Codec({**reference.export(), "decoder": None}), reference, [])


def test_a_refusal_by_the_core_alone_is_a_mismatch(reference, monkeypatch):
    def refuse(*_, **__):
        raise TokplayError("No.")

    monkeypatch.setattr(Tokenizer, "encode", refuse)
    with pytest.raises(MismatchError, match="tokplay refuses it: No"):
        check_texts(Codec(reference.export()), reference, ["hi"])


def test_a_text_that_the_reference_refuses_is_not_counted():
    model = {"type": "WordLevel", "vocab": {"hi": 0}, "unk_token": "absent"}
    reference = TokenizerJson(json.dumps({"model": model}), "words.json")
    assert check_texts(Codec(reference.export()), reference, ["hi", "unknown"]) == 1


def test_shrinking_removes_the_middle_too():
    assert shrink("xxaxxxxxxxxxbxx", lambda text: "a" in text and "b" in text) == "ab"


def test_a_mismatch_fails_a_build_and_is_not_remembered_as_proved(file, tmp_path, monkeypatch):
    spoil_encode(monkeypatch, "ids", "🙂")
    for _ in range(2):
        with pytest.raises(MismatchError, match=r"small: .* input is '🙂'"):
            tokplay.build([file])
    assert not (tmp_path / "site").exists()


def test_verify_checks_the_corpus_too_and_always_afresh(file, tmp_path, monkeypatch):
    (tmp_path / "corpus.txt").write_bytes(SAVED_AS["UTF-16"]("A line.\n" * 900 + "zebra\n"))
    assert invoke("verify", file, "--corpus", "corpus.txt").stdout.startswith("small: equals")
    spoil_encode(monkeypatch, "offsets", "zebra")
    assert invoke("verify", file).exit_code == 0
    result = invoke("verify", file, "--corpus", "corpus.txt")
    assert result.exit_code == 1
    assert "small: FAILED" in result.stdout
    assert "input is 'zebra'" in result.stdout


def test_a_corpus_is_checked_whole_and_untidied(tmp_path):
    text = "one\r\n\r\n two \n" * 1000 + "x" * 250_000
    (tmp_path / "corpus.txt").write_bytes(text.encode("utf-8-sig"))
    assert "".join(corpus_texts([tmp_path / "corpus.txt"])) == text


def test_a_corpus_may_be_a_packed_dataset(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b'{"text": "\\u0c95"}\n{"text": "b"}'))
    assert corpus_texts([tmp_path / "a.jsonl.gz"]) == ["ಕ", "b"]


def test_the_proof_covers_chats():
    library, core = byte_pair("{% for m in messages %}{{ m.content }}{{ eos_token }}{% endfor %}")
    reference = AutoTokenizer(library, "chat")
    assert check_chats(core, reference) == 8
    core.settings["chat_variables"] = {"eos_token": "<s>"}
    with pytest.raises(MismatchError, match=r"on the chat .*\n  text"):
        prove(core, reference, [])


def test_a_template_that_passes_the_limits_is_not_run_by_the_reference(monkeypatch):
    library, core = byte_pair("{{ 'a' * 3000000000 }}")
    asked = []
    monkeypatch.setattr(AutoTokenizer, "chat", lambda *_, **__: asked.append(True))
    assert (check_chats(core, AutoTokenizer(library, "chat")), asked) == (0, [])


def test_the_function_returns_what_the_command_prints(file, capsys):
    result = tokplay.verify([file, "absent.json"])
    assert capsys.readouterr().out == ""
    statuses = {name: each["status"] for name, each in result["tokenizers"].items()}
    assert (result["passed"], statuses) == (False, {"small": "passed", "absent": "failed"})
    printed = invoke("verify", file, "absent.json", "--json")
    assert (printed.exit_code, json.loads(printed.stdout)) == (1, result)
    assert tokplay.verify(file)["passed"]


def test_the_function_takes_one_field_by_its_name(file, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"question": "hi", "answer": "hi there"}\n')
    by_name = tokplay.verify(file, corpus="a.jsonl", fields="answer")
    assert by_name == tokplay.verify(file, corpus="a.jsonl", fields=["answer"])
    assert by_name["passed"]
