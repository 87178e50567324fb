"""The tokenizer that ships in the package."""

import re

import pytest
from tokenizers import Tokenizer

from tests.support.vocabularies import udhr
from tokplay.support.assets import asset_dir
from tokplay.training.recipe import Recipe
from tokplay.training.stages import blank_tokenizer


@pytest.fixture(scope="module")
def kannada():
    return Tokenizer.from_file(str(asset_dir("data") / "kn_bpe_8000.json"))


def test_entries(kannada):
    assert sorted(kannada.get_vocab().values()) == list(range(8000))
    first = [kannada.id_to_token(number) for number in range(7)]
    assert first == ["[UNK]", "[PAD]", "[BOS]", "[EOS]", "[SEP]", "[MASK]", "<0x00>"]
    assert len(kannada.get_added_tokens_decoder()) == 6
    assert not any(re.search("[\r\n]", token) for token in kannada.get_vocab())


def test_it_has_the_default_recipes_stages(kannada):
    blank = blank_tokenizer(Recipe())
    for stage in "normalizer", "pre_tokenizer", "decoder":
        assert repr(getattr(kannada, stage)) == repr(getattr(blank, stage))


def test_tokens_per_word_on_unseen_text(kannada):
    text = udhr("kan")
    assert len(text.split()) > 1000
    assert len(kannada.encode(text)) / len(text.split()) <= 2.8


@pytest.mark.parametrize(
    "text",
    ["Quick café, ZQXJ!", "ಕನ್ನಡ 👩‍👩‍👧 ೧೨೩ 中文", "😀", "two\nlines\tand  spaces ", "<0x41>"],
)
def test_round_trip(kannada, text):
    assert kannada.decode(kannada.encode(text).ids) == text
