"""Every recipe."""

from itertools import product

import pytest
from tokenizers import Tokenizer

from tests.support.codecs import public
from tests.support.vocabularies import udhr
from tokplay.training.recipe import MODELS, NORMALIZERS, PRE_TOKENIZERS, Recipe
from tokplay.training.training import train_tokenizer
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.tokenizer_json import read_tokenizer_json


@pytest.fixture(scope="module")
def lines():
    return udhr("eng").splitlines()


@pytest.mark.parametrize(("model", "pre_tokenizer"), list(product(MODELS, PRE_TOKENIZERS)))
def test_every_model_with_every_pre_tokenizer(lines, model, pre_tokenizer):
    trained = train_tokenizer(lines, Recipe(500, model, pre_tokenizer))
    tokenizer = Tokenizer.from_str(trained)
    assert sorted(tokenizer.get_vocab().values()) == list(range(500))
    assert [tokenizer.id_to_token(number) for number in (0, 5)] == ["[UNK]", "[MASK]"]

    text = "Everyone has the right to rest"
    if model != "wordpiece":
        text += " ಕನ್ನಡ 😀"
    assert tokenizer.decode(tokenizer.encode(text).ids) == text

    text += " 中<0x41>, [SEP]x\n"
    ours = public(Codec(read_tokenizer_json(trained, "trained.json"))).encode(text)
    expected = tokenizer.encode(text)
    assert (ours["ids"], ours["offsets"]) == (expected.ids, expected.offsets)


@pytest.mark.parametrize("model", ["bpe", "unigram"])
def test_text_that_spells_a_byte_token_stays_text(lines, model):
    tokenizer = Tokenizer.from_str(train_tokenizer([*lines, "<0 x4 1>"], Recipe(500, model)))
    assert tokenizer.decode(tokenizer.encode("<0x41>").ids) == "<0x41>"


def test_every_normalizer(lines):
    def round_trip(normalizer):
        recipe = Recipe(400, normalizer=normalizer)
        tokenizer = Tokenizer.from_str(train_tokenizer(lines[:10], recipe))
        return tokenizer.decode(tokenizer.encode("Ée\u0301ﬁ").ids)

    assert {name: round_trip(name) for name in NORMALIZERS} == {
        "nfc": "Ééﬁ",
        "nfkc": "Ééfi",
        "nfd": "E\u0301e\u0301ﬁ",
        "nfkd": "E\u0301e\u0301fi",
        "lowercase": "ééﬁ",
        "bert": "eeﬁ",
        "none": "Ée\u0301ﬁ",
    }


def test_bpe_is_reproducible_in_any_order(lines):
    assert train_tokenizer(lines, Recipe(600)) == train_tokenizer(lines[::-1], Recipe(600))


@pytest.mark.parametrize("model", MODELS)
def test_no_size_gives_more_entries_than_asked_for(model):
    outcomes = set()
    reserved = 0 if model == "wordpiece" else 256
    for size in [1, *range(reserved + 5, reserved + 22)]:
        try:
            trained = train_tokenizer(["abc abd cab", "dab dab"], Recipe(size, model))
        except TokplayError as error:
            outcomes.add(f"--vocab-size {size} is too small" in str(error) and "refused")
        else:
            outcomes.add(Tokenizer.from_str(trained).get_vocab_size() <= size and "trained")
    assert outcomes == {"refused", "trained"}
