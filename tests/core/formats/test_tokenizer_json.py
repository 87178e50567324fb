"""Reading `tokenizer.json`: old spellings, exact scores, and broken files."""

import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models

from tests.support.codecs import public
from tests.support.pipelines import assert_same, both, core_of, random_text, random_tokenizer
from tests.support.vocabularies import tokenizer_json
from tokplay_core.errors import TokplayError
from tokplay_core.export.packing import load_export
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.parsing import parse_json

BPE = {"vocab": {"a": 0, "b": 1, "ab": 2, "▁": 3, "##b": 4}, "merges": ["#version: 0.2", "a b"]}
WORDS = {"vocab": BPE["vocab"], "unk_token": "a"}
ENDS = {"cls": ["a", 0], "sep": ["b", 1]}


@pytest.mark.parametrize(
    "stages",
    [
        {},
        {"model": WORDS},
        {"model": WORDS | {"continuing_subword_prefix": "##", "max_input_chars_per_word": 9}},
        {"model": {"vocab": [["a", -1], ["b", -2.5]], "unk_id": 0}},
        {"model": BPE | {"vocab": {"a": 0, "b": 5, "ab": 9}}},
        {"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True}},
        {"post_processor": ENDS},
        {"post_processor": ENDS | {"trim_offsets": True, "add_prefix_space": False}},
        {"decoder": {"suffix": "b"}},
        {"decoder": {"prefix": "##", "cleanup": True}},
        {"decoder": {"pad_token": "a", "word_delimiter_token": "b", "cleanup": True}},
    ],
)
def test_old_spellings(stages):
    assert_same(*both({"model": BPE, **stages}), "ab abb ba")


def test_scores_are_rounded_as_the_library_rounds_them():
    text = tokenizer_json("t5").read_text("utf-8")
    loaded = json.loads(Tokenizer.from_str(text).to_str())["model"]["vocab"]
    scores = read_tokenizer_json(text, "t5")["model"]["scores"]
    assert scores == [score for _, score in loaded]
    assert scores != [score for _, score in json.loads(text)["model"]["vocab"]]


def test_dropout_padding_and_truncation_are_turned_off_with_a_note():
    vocabulary, merges = {"a": 0, "b": 1, "ab": 2}, [("a", "b")]
    stored = Tokenizer(models.BPE(vocabulary, merges, dropout=1.0))
    stored.enable_padding(length=9)
    stored.enable_truncation(1)
    core = core_of(stored.to_str())
    assert_same(Tokenizer(models.BPE(vocabulary, merges)), core, "abab")
    assert all(
        word in " ".join(public(core).info()["notes"])
        for word in ("dropout", "padding", "truncation")
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS pointer"),
        ("\n<!DOCTYPE html><html>", "HTML page"),
        ('{"model": {"vocab": {"a": 0}', "cut off"),
        ('{"model": {"vocab": {"a}', "cut off"),
        ('{"model": {,}}', "line 1, column 12"),
        ("[" * 100_000, "100 levels"),
        ('{"a": 0, "b": 1}', "not a tokenizer"),
        (json.dumps({"version": "2.0", "model": BPE}), "2.0"),
        (json.dumps({"model": BPE | {"merges": ["a zz"]}}), "'zz', which is missing"),
        (json.dumps({"model": BPE | {"vocab": {"a": 10**12}}}), "whole number from 0"),
        (json.dumps({"model": WORDS | {"vocab": {"\ud800": 0}}}), "surrogate"),
    ],
)
def test_a_broken_file_is_named(text, message):
    with pytest.raises(TokplayError, match=message):
        core_of(text)


def test_another_version_of_the_export_is_refused():
    with pytest.raises(TokplayError, match="Build the site again"):
        load_export(b'{"format": "tokplay", "version": 1}')


@given(st.lists(st.text('[]{}"\\a', max_size=300), max_size=5))
def test_brackets_in_strings_are_not_nesting(strings):
    value = ["[" * 200, *strings]
    assert parse_json(json.dumps(value), "file") == value


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list) and node[key]:
            yield from list(places(node[key]))[:12]


def test_a_damaged_file_works_or_gives_our_own_error():
    oddities = [None, -1, 10**30, 1.5, True, "", "zz", "\ud800", [], [[]], {}, {"type": "Sequence"}]
    refused = 0
    for seed in range(500):
        random = Random(seed)
        document = json.loads(random_tokenizer(seed % 100).to_str())
        node, key = random.choice(list(places(document)))
        node[key] = random.choice(oddities)
        refused += 1
        with suppress(TokplayError):
            core = core_of(json.dumps(document))
            json.dumps(public(core).info())
            core.decode(public(core).encode(random_text(random))["ids"])
            refused -= 1
    assert 100 < refused < 450


def test_a_chain_of_decoders_cannot_grow_a_text_without_bound():
    double = {"type": "Replace", "pattern": {"String": "a"}, "content": "aa"}
    decoder = {"type": "Sequence", "decoders": [double] * 60}
    with pytest.raises(TokplayError, match="Check its Replace steps"):
        core_of(json.dumps({"model": BPE, "decoder": decoder})).decode([0])
