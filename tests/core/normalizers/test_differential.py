"""Text and origins, against the library."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.probe_unicode import all_characters
from tests.support.normalizer_cases import (
    FLAGS,
    LAST_ONLY,
    SPECS,
    TRICKY,
    random_sequences,
    tricky_texts,
)
from tests.support.normalizers import Pair, bert, sequence, t5
from tests.support.texts import any_text, reported_inputs
from tests.support.vocabularies import UDHR_LANGUAGES, udhr

UNICODE_AWARE = ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt", "bert", "t5"]


def test_tricky_texts(pair):
    for text in tricky_texts(700):
        pair.check(text)


def test_reported_inputs(pair):
    for text in reported_inputs(longest=200):
        pair.check(text)


def test_rare_changes_in_a_long_text(pair, engine):
    pair.check("".join(f"{text} On with the story. " for text in tricky_texts(60)))
    pair.check("".join(f"{text} On with the story. " for text in tricky_texts(3)) * 20)


@settings(max_examples=200)
@given(text=any_text(TRICKY))
def test_any_text(pair_named, text):
    for name in [*SPECS, "t5"]:
        pair_named(name).check(text)


@pytest.mark.parametrize("name", UNICODE_AWARE)
def test_many_languages_at_once(pair_named, name):
    pair_named(name).check("\n".join(udhr(code)[200:450] for code in UDHR_LANGUAGES))


@pytest.mark.parametrize("name", UNICODE_AWARE)
def test_many_distinct_characters(pair_named, name, engine):
    blocks = [range(0xA0, 0x600), range(0x1E00, 0x2200), range(0x3200, 0x3400)]
    pair_named(name).check("".join(chr(point) for block in blocks for point in block))


@pytest.mark.parametrize("options", list(product(FLAGS, FLAGS, [*FLAGS, None], FLAGS)))
def test_every_bert_option(options):
    pair = Pair(bert(*options))
    for text in tricky_texts(100):
        pair.check(text)


@pytest.mark.parametrize("name", LAST_ONLY)
def test_the_empty_span_at_the_start(name):
    for spec in LAST_ONLY[name], sequence(SPECS["NFKD"], LAST_ONLY[name], SPECS["prepend"]):
        pair = Pair(spec)
        for text in tricky_texts(200):
            pair.check(text)


@settings(max_examples=60)
@given(names=st.lists(st.sampled_from(list(SPECS)), max_size=5), text=any_text(TRICKY))
def test_nested_sequences(names, text):
    steps = [SPECS[name] for name in names]
    Pair(sequence(sequence(*steps[:2]), *steps[2:])).check(text)


def check_sequences(count, texts, extra=()):
    for seed, spec in enumerate(random_sequences(count, extra)):
        pair = Pair(spec)
        for text in tricky_texts(texts, seed):
            pair.check(text)


def test_random_sequences(engine):
    check_sequences(60, 30)


@pytest.mark.exhaustive
def test_many_random_sequences():
    check_sequences(600, 150, [t5()] * 4)


@pytest.mark.exhaustive
def test_many_tricky_texts(pair, engine):
    for text in tricky_texts(20_000, seed=1, longest=12):
        pair.check(text)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", UNICODE_AWARE)
def test_every_character(pair_named, name):
    characters = all_characters()
    for start in range(0, len(characters), 1024):
        pair_named(name).check("".join(f"{c}e{c}\u0301 " for c in characters[start : start + 1024]))
