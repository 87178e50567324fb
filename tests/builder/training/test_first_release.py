"""Tokenizers as the first release's `tokplay train` wrote them. Never write these files again."""

from pathlib import Path

import pytest
from tokenizers import Tokenizer

import tokplay
from tokplay.training.recipe import MODELS


@pytest.mark.parametrize("model", MODELS)
def test_it_opens_whole(model):
    file = Path(__file__).with_name("first_release") / f"{model}.json"
    reference, ours = Tokenizer.from_file(str(file)), tokplay.load(file)
    vocabulary = reference.get_vocab()
    assert {token: ours.token_to_id(token) for token in vocabulary} == vocabulary
    text = "the cat sat on ಕನ್ನಡ, 😀[SEP]"
    expected = reference.encode(text)
    assert ours.encode(text) == {
        "ids": expected.ids,
        "tokens": expected.tokens,
        "offsets": expected.offsets,
    }
    assert ours.decode(expected.ids) == reference.decode(expected.ids, skip_special_tokens=False)
