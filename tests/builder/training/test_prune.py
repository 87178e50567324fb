"""`tokplay prune`"""

import json
from pathlib import Path

import pytest
from tokenizers import Tokenizer, models

import tokplay
from tests.support.adapting import auto_tokenizer, corpus, embedding_map, unreachable
from tests.support.commands import invoke
from tests.support.vocabularies import family_folder, udhr

LARGE = ["llama2", "llama3", "qwen2", "gemma2", "roberta", "xlm-roberta", "mbert", "whisper"]
FAMILIES = [
    "smollm2",
    "t5",
    "bert",
    *(pytest.param(n, marks=pytest.mark.exhaustive) for n in LARGE),
]


def ordinary_ids(tokenizer):
    """Without added and fallback tokens, which are not found by the model's search."""
    vocabulary, added = tokenizer.get_vocab(), tokenizer.added_tokens_decoder
    return [n for token, n in vocabulary.items() if n not in added and not token.startswith("<0x")]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_corpus_is_cut_as_before_and_a_size_costs_what_is_reported(family):
    source, text = family_folder(family), udhr("eng")
    old = auto_tokenizer(source)
    report = tokplay.prune(source, corpus("eng"), "out")
    new, rows = auto_tokenizer("out"), embedding_map("out")
    assert len(new) == len(rows) == report["embedding_rows"] < len(old) / 8
    assert {token: [old.convert_tokens_to_ids(token)] for token in new.get_vocab()} == {
        token: rows[n] for token, n in new.get_vocab().items()
    }
    for part in text, *text.splitlines():
        assert [rows[n][0] for n in new.encode(part)] == old.encode(part)
    assert set(new.all_special_tokens) == set(old.all_special_tokens)
    assert unreachable(new, ordinary_ids(new)) == []

    size = len(new) - 300
    report = tokplay.prune(source, "eng.txt", "out", vocab_size=size)
    new = auto_tokenizer("out")
    before, after = (it.encode(text, add_special_tokens=False) for it in (old, new))
    assert len(new) == size
    assert report["corpus_tokens"] == {"before": len(before), "after": len(after)}
    assert len(before) < len(after)
    assert new.tokenize("Everyone has the right to") == old.tokenize("Everyone has the right to")
    assert new.decode(after) == old.decode(before)
    assert unreachable(new, ordinary_ids(new)) == []


@pytest.mark.exhaustive
def test_spare_room_is_filled_and_the_template_keeps_its_words():
    source = family_folder("smollm2")
    report = tokplay.prune(source, corpus("rus"), "out", vocab_size=1500)
    old, new = auto_tokenizer(source), auto_tokenizer("out")
    assert len(new) == 1500
    assert report["corpus_tokens"]["after"] == report["corpus_tokens"]["before"]
    assert report["lost_characters"] == {}
    assert new.tokenize(" the") == ["Ġthe"]
    chat = [{"role": "user", "content": "Статья"}]
    prompt = old.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
    assert new.tokenize(prompt) == old.tokenize(prompt)


def test_the_report_says_what_can_no_longer_be_encoded():
    result = invoke("prune", "bert", corpus("eng"), "-o", "out")
    assert "characters can no longer be encoded" in result.stdout
    assert "cls is now 2" in result.stdout
    report = json.loads(invoke("prune", "bert", "eng.txt", "-o", "out", "--json").stdout)
    assert "ж" in report["lost_characters"]["Cyrillic"]
    new = auto_tokenizer("out")
    for character in "".join(report["lost_characters"].values()):
        assert "[UNK]" in new.tokenize(character)
    assert "[UNK]" not in new.tokenize("Quizzes? (90%)")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["words.json"], "uses WordLevel"),
        (["kannada", "--vocab-size", "100"], "100 entries are too few"),
        (["kannada", "--vocab-size", "9000"], "has only 8,000 entries"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, cause):
    Tokenizer(models.WordLevel({"?": 0, "a": 1}, "?")).save("words.json")
    result = invoke("prune", *arguments, corpus("kan"), "-o", "out")
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr
    assert not Path("out").exists()
