from functools import cache

import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tokplay
from tests.support.screen import reference
from tests.support.vocabularies import udhr
from tokplay_core.errors import TokplayError

load = cache(tokplay.load)
PARTS = [
    " ",
    "  ",
    "\r\n",
    "international",
    "unaffable",
    "ಕ್ಷ್ಮಿ",
    "🇮🇳",
    "👩‍🔬",
    "e\u0301",
    "123",
    "[SEP]",
]


def longest(name, text, limit, side):
    edges = [0, *(match.end() for match in regex.finditer(r"\X", text))]
    parts = [text[:at] if side == "right" else text[at:] for at in edges]
    rows = reference(name)(parts, verbose=False)["input_ids"]
    return max((part for part, ids in zip(parts, rows, strict=True) if len(ids) <= limit), key=len)


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize("name", ["gpt2", "bert"])
def test_no_longer_part_fits(name, side):
    @settings(max_examples=50)
    @given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.integers(2, 20))
    @example(udhr("eng")[:900], 120)
    @example("a " + "xq" * 60 + " b c", 4)
    def check(text, limit):
        assert load(name).truncate(text, limit, side=side) == longest(name, text, limit, side)

    check()


def test_special_tokens_are_a_choice_as_in_encode():
    gpt2, text = load("gpt2"), "<|endoftext|>" * 4
    assert gpt2.truncate(text, 4) == gpt2.chunks(text, 4)[0]["text"] == text
    cut = gpt2.truncate(text, 4, special_tokens="split")
    assert len(reference("gpt2").encode(cut, split_special_tokens=True)) == 4
    assert len(gpt2.chunks(text, 4, special_tokens="split")) > 4
    for method in (gpt2.truncate, gpt2.chunks):
        with pytest.raises(TokplayError, match="at offset 200, and it is refused"):
            method("a " * 100 + text, 4, special_tokens="refuse")
        with pytest.raises(TokplayError, match='can be "allow"'):
            method(text, 4, special_tokens="none")


def test_chunks_fit_the_model_by_default():
    assert max(chunk["tokens"] for chunk in load("bert").chunks("word " * 2000)) == 512
    with pytest.raises(TokplayError, match="Give max_tokens"):
        load("tiktoken:r50k_base").chunks("word")


@pytest.mark.parametrize(
    ("arguments", "side", "message"),
    [
        (("a", 1), "right", "special tokens around each text take 2"),
        (("a", 2.5), "right", "max_tokens must be a whole number"),
        (("a", 5), "end", 'side can be "left" or "right"'),
        ((["a"], 5), "right", "must be a string"),
    ],
)
def test_what_is_refused(arguments, side, message):
    with pytest.raises(TokplayError, match=message):
        load("bert").truncate(*arguments, side=side)
