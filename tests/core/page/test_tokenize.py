import json

import pytest

from tests.support.codecs import load_codec
from tests.support.screen import reference
from tokplay_core.errors import TokplayError
from tokplay_core.page.tokenize import detailed, review

WORDS = ["EU", "rejects", "🙂", "Mysuru's"]


@pytest.fixture(scope="module")
def bert():
    return load_codec("bert")


@pytest.mark.parametrize("skip", [False, True])
def test_the_decoded_text_is_the_references(bert, skip):
    ids = reference("bert").encode("Héllo, [MASK] 🙂")
    decoded = review(bert, "Héllo, [MASK] 🙂", skip_special_tokens=skip)["decoded"]
    assert decoded == reference("bert").decode(ids, skip_special_tokens=skip)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("the same", None),
        ("", None),
        ("a Word Here", {"at": 2, "typed": "W", "decoded": "w"}),
        ("two  spaces", {"at": 4, "typed": " ", "decoded": ""}),
        ("line end\n", {"at": 8, "typed": "\n", "decoded": ""}),
        ("a+b", {"at": 1, "typed": "+", "decoded": " + "}),
        ("A" * 30, {"at": 0, "typed": "A" * 16 + "…", "decoded": "a" * 16 + "…"}),
    ],
)
def test_the_first_change_in_a_round_trip(bert, text, change):
    assert review(bert, text)["change"] == change


def test_a_start_token_is_doubled_only_when_the_template_adds_one(bert):
    assert review(bert, "[CLS] hi")["doubled"] == "[CLS]"
    assert review(bert, "[CLS] hi", add_special_tokens=False)["doubled"] is None
    assert review(bert, "[CLS] hi", special_tokens="split")["doubled"] is None
    assert review(bert, "hi [CLS]")["doubled"] is None


@pytest.mark.parametrize(
    "typed",
    ["EU  rejects\n🙂 Mysuru's\n", json.dumps(WORDS), f" {WORDS!r}\n", json.dumps(WORDS, indent=2)],
)
def test_split_words_are_drawn_over_their_own_characters(bert, typed):
    split = reference("bert")(WORDS, WORDS, is_split_into_words=True, return_offsets_mapping=True)
    tokens = detailed(bert, typed, text_pair=typed, words=True)["tokens"]
    assert tokens["ids"] == split["input_ids"]
    drawn = [tokens["text"][a:b] for a, b in zip(tokens["starts"], tokens["ends"], strict=True)]
    places = zip(split.word_ids(), split["offset_mapping"], strict=True)
    assert drawn == ["" if word is None else WORDS[word][a:b] for word, (a, b) in places]
    starts = [start for start, text in zip(tokens["starts"], drawn, strict=True) if text]
    assert starts == sorted(set(starts))


@pytest.mark.parametrize("typed", ['["a", ', '["a", 1]', '["a"] + ["b"]', '["a", ' + "[" * 100_000])
def test_a_broken_list_of_words_is_refused(bert, typed):
    with pytest.raises(TokplayError, match="list of words cannot be read"):
        detailed(bert, typed, words=True)


def test_a_first_word_in_brackets_is_a_word(bert):
    ids = reference("bert").encode(["[MASK]", "hi"], is_split_into_words=True)
    assert detailed(bert, "[MASK] hi", words=True)["tokens"]["ids"] == ids


def test_an_empty_first_text_still_comes_first(bert):
    tokens = detailed(bert, "", text_pair="hi")["tokens"]
    assert (tokens["text"], tokens["ids"]) == ("\nhi", reference("bert").encode("", "hi"))
