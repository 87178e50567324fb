"""`tokplay extend`"""

import json
import shutil
from pathlib import Path

import pytest
import tiktoken

import tokplay
from tests.support.adapting import auto_tokenizer, corpus, embedding_map, unreachable
from tests.support.commands import invoke
from tests.support.marks import slow
from tests.support.vocabularies import UDHR_LANGUAGES, family_folder, udhr
from tokplay.training import folder
from tokplay_core.training.corpus import split_corpus
from tokplay_core.training.scripts import Scripts


@pytest.mark.parametrize(
    ("family", "language", "keep_marks"),
    [
        ("llama2", "kan", False),
        slow("smollm2", "hin", True),
        slow("gpt2", "kan", False),
        slow("llama3", "kan", False),
        slow("llama3", "kan", True),
        slow("qwen2", "kan", True),
        slow("gemma2", "kan", False),
        slow("sentencepiece", "tam", False),
        slow("whisper", "tha", True),
    ],
)
def test_only_the_corpus_script_changes(family, language, keep_marks):
    source = family_folder(family)
    report = tokplay.extend(source, corpus(language), "out", add=200, keep_marks=keep_marks)
    old, new = auto_tokenizer(source), auto_tokenizer("out")
    added = range(len(old), len(old) + 200)
    assert [entry["id"] for entry in report["entries"]] == list(added)
    assert old.get_vocab().items() < new.get_vocab().items()
    assert (new.special_tokens_map, new.chat_template) == (
        old.special_tokens_map,
        old.chat_template,
    )
    for other in set(UDHR_LANGUAGES) - {language}:
        assert new.encode(udhr(other)[:1500]) == old.encode(udhr(other)[:1500]), other

    text = udhr(language)
    assert new.decode(new.encode(text)) == old.decode(old.encode(text))
    lines = split_corpus([text]).held_out
    before, *_, after = report["held_out"]["curve"]
    for point, tokenizer in (before, old), (after, new):
        tokens = sum(len(tokenizer.encode(line, add_special_tokens=False)) for line in lines)
        assert point["tokens_per_word"] == tokens / len(" ".join(lines).split())
    assert after["tokens_per_word"] < 0.7 * before["tokens_per_word"]

    rows = embedding_map("out")
    assert len(rows) == report["embedding_rows"] == len(new)
    assert rows[: len(old)] == [[n] for n in range(len(old))]
    old_model = old.backend_tokenizer.model
    for n in added:
        assert rows[n] == [it.id for it in old_model.tokenize(new.convert_ids_to_tokens(n))]
    assert unreachable(new, added) == []


@pytest.mark.parametrize("name", ["r50k_base", slow("cl100k_base"), slow("o200k_base")])
def test_ranks_become_a_bpe_with_the_same_ids(name):
    tokplay.extend(f"tiktoken:{name}", corpus("kan"), "out", add=20)
    old, new = tiktoken.get_encoding(name), auto_tokenizer("out")
    text = f"It's 1234567 \n  here.<|endoftext|> \n\n {udhr('rus')[:500]}  \n"
    assert new.encode(text) == old.encode(text, allowed_special="all")


def test_the_report_and_the_files_that_come_along():
    shutil.copytree(family_folder("gpt2"), "model")
    Path("model/LICENSE").write_text("Terms")
    Path("model/chat_template.jinja").write_text("{{ messages[0].content }}")
    result = invoke("extend", "./model", corpus("kan"), "--add", 900, "-o", "out")
    assert '"್' in result.stdout
    assert "à" not in result.stdout
    assert "The corpus yields only" in result.stderr
    assert "The split pattern limits the gain" in result.stderr
    assert "--keep-marks keeps Kannada's marks" in result.stderr
    for name in "LICENSE", "chat_template.jinja":
        assert Path("out", name).read_bytes() == Path("model", name).read_bytes()
    assert not Path("out/vocab.json").exists()
    assert type(auto_tokenizer("out")) is type(auto_tokenizer("model"))


def test_a_latin_corpus_changes_english_and_a_word_seen_once_is_not_learnt():
    Path("text.txt").write_text("The zqxj dough is gently kneaded.\n" * 5 + "Write to kvwz.")
    result = invoke("extend", "kannada", "text.txt", "--add", 500, "-o", "out", "--json")
    report = json.loads(result.stdout)
    texts = [entry["text"] for entry in report["entries"]]
    assert " zqxj" in texts
    assert not any("vw" in text for text in texts)
    assert 0 < report["english_changed_share"] <= 1
    again = invoke("extend", "kannada", "text.txt", "--add", 500, "-o", "out")
    assert f"ordinary English, {report['english_changed_share']:.1%} get other" in again.stdout


def test_a_script_may_be_named():
    Path("text.txt").write_text(udhr("eng") + udhr("tam")[:1000], "utf-8")
    report = tokplay.extend("kannada", "text.txt", "out", add=30, script="TAMIL")
    assert all(any("\u0b80" <= it <= "\u0bff" for it in e["text"]) for e in report["entries"])


@pytest.mark.exhaustive
def test_a_model_that_overrules_the_pattern_is_named():
    shutil.copytree(family_folder("qwen2"), "model")
    Path("model/config.json").write_text('{"model_type": "qwen2"}')
    report = tokplay.extend("./model", corpus("kan"), "out", add=20, keep_marks=True)
    assert "Keep this folder apart from the model's config.json" in report["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bert", "kan.txt"], "bert uses WordPiece"),
        slow(["tiktoken:o200k_harmony", "kan.txt"], "share an id"),
        (["kannada", "blank.txt"], "no text"),
        (["kannada", "digits.txt"], "no letters"),
        (["kannada", "tiny.txt"], "no pair of Tamil tokens occurs twice"),
        (["kannada", "kan.txt", "--script", "Kanada"], 'Did you mean "Kannada"'),
        (["kannada", "kan.txt", "--script", "Thai"], "has no Thai text"),
        (["kannada", "kan.txt", "--add", "0"], "--add must be"),
        (["kannada", "kan.txt", "-o", "mine"], "add --force"),
        (["kannada", "mine", "-o", "mine", "--force"], "is an input"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, cause):
    corpus("kan")
    Path("mine").mkdir()
    files = {"blank.txt": " \n", "digits.txt": "12 12", "tiny.txt": "தமிழ", "mine/a.txt": "mine"}
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    result = invoke("extend", "--add", 10, "-o", "out", *arguments)
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr
    assert not list(Path().rglob("tokenizer.json"))


def test_the_proof_stops_a_leak_into_other_scripts(monkeypatch):
    monkeypatch.setattr(Scripts, "own", lambda self, entry: True)
    Path("mixed.txt").write_text("ಕನ್ನಡ ಕನ್ನಡ dough\n" * 9, "utf-8")
    with pytest.raises(tokplay.TokplayError, match="is cut in another way"):
        tokplay.extend("kannada", "mixed.txt", "out", add=20)
    assert not Path("out").exists()


@pytest.mark.exhaustive
def test_the_proof_stops_a_special_token_from_moving(monkeypatch):
    def without_pins(export):
        document = json.loads(written(export))
        document["model"]["vocab"].pop("<|endoftext|>")
        return json.dumps(document)

    written = folder.tokenizer_json
    monkeypatch.setattr(folder, "tokenizer_json", without_pins)
    with pytest.raises(tokplay.TokplayError, match=r"endoftext.* has the id"):
        tokplay.extend("tiktoken:r50k_base", corpus("kan"), "out", add=20)


def test_a_new_entry_may_join_a_letter_to_punctuation():
    line = "ಮಗು, ಮಗು, “ಮರ” ಮರ."
    Path("corpus.txt").write_text(f"{line}\n" * 40, "utf-8")
    tokplay.extend(family_folder("llama2"), "corpus.txt", "out", add=50)
    assert "▁ಮಗು," in auto_tokenizer("out").tokenize(line)
