"""Pairs, truncation and windows against transformers, on a vocabulary of letters."""

from functools import cache
from string import ascii_letters

import pytest
import tokenizers
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from tokenizers import models, pre_tokenizers, processors
from transformers import AutoTokenizer, TokenizersBackend

import tokplay
from tests.support.batches import STRATEGIES, library_batch
from tests.support.codecs import public
from tests.support.vocabularies import family_folder
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.tokenizer_json import read_tokenizer_json

ENTRIES = ["<", ">", "_", *ascii_letters]
MARKS = [("<", 0), (">", 1)]
PROCESSORS = {
    "none": None,
    "bert": processors.BertProcessing(*MARKS[::-1]),
    "roberta": processors.RobertaProcessing(*MARKS[::-1]),
    "untyped": processors.TemplateProcessing("$A >", "$A > $B >", MARKS),
    "swapped": processors.TemplateProcessing("< $A:1", "< $B:0 > $A:2 >:1", MARKS),
}
LETTERS = st.text(ascii_letters, max_size=12).map(" ".join)
SIDES = st.sampled_from(["left", "right"])
OPTIONS = st.fixed_dictionaries(
    {
        "padding": st.sampled_from([True, False, "max_length"]),
        "truncation": st.sampled_from([True, *STRATEGIES, False]),
        "max_length": st.integers(0, 16),
        "stride": st.sampled_from([0, 0, 1, 2, 3]),
        "return_overflowing_tokens": st.sampled_from([True, True, False]),
        "padding_side": SIDES,
        "truncation_side": SIDES,
        "add_special_tokens": st.booleans(),
        "details": st.sampled_from([True, True, False]),
    }
)


@cache
def both(processor):
    backend = tokenizers.Tokenizer(models.WordLevel({e: n for n, e in enumerate(ENTRIES)}, "_"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    backend.post_processor = PROCESSORS[processor]
    export = read_tokenizer_json(backend.to_str(), "letters")
    export["settings"] = {"roles": {"pad": "_"}}
    return public(Codec(export)), TokenizersBackend(tokenizer_object=backend, pad_token="_")


def outcome(call, refusal):
    try:
        return call()
    except refusal:
        return "refused"


@pytest.mark.filterwarnings("ignore:`max_length` is ignored")
@pytest.mark.parametrize("processor", PROCESSORS)
def test_any_options_give_what_transformers_gives(processor, monkeypatch):
    monkeypatch.setenv("RUST_BACKTRACE", "0")  # The library refuses some strides by panicking.
    ours, library = both(processor)

    @settings(max_examples=settings().max_examples * 3 // 2)
    @given(st.lists(st.tuples(LETTERS, LETTERS), min_size=1, max_size=2), st.booleans(), OPTIONS)
    def check(samples, paired, options):
        texts, seconds = map(list, zip(*samples, strict=True))
        assume(paired or options["truncation"] != "only_second")
        # The library holds the stride against special tokens even where it adds none.
        room = options["max_length"] - library.num_special_tokens_to_add()
        assume(options["add_special_tokens"] or room >= options["stride"])
        # What the library would ignore is refused, as the cases below show.
        special = library.num_special_tokens_to_add(paired) * options["add_special_tokens"]
        assume(not options["truncation"] or options["max_length"] >= special)
        options["return_overflowing_tokens"] &= bool(options["truncation"])
        options["stride"] *= options["return_overflowing_tokens"]
        options["text_pairs"] = seconds if paired else None
        expected = outcome(lambda: library_batch(library, texts, **options), BaseException)
        assert outcome(lambda: ours.batch(texts, **options), TokplayError) == expected

    check()


LONG = " ".join(ascii_letters)
WINDOWS = {"max_length": 10, "return_overflowing_tokens": True}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"truncation": "only_second", "max_length": 9},
            '"only_second", but there are no text_pairs',
        ),
        ({"truncation": "shortest"}, 'truncation can be true, false, "longest_first", '),
        ({"text_pairs": "b"}, "text_pairs must be a list"),
        ({"text_pairs": ["a", "b"]}, "texts has a length of 1, and text_pairs of 2"),
        ({"text_pairs": [None]}, "must be a string"),
        ({"stride": -1}, "stride must be a whole number from 0"),
        ({"stride": 30, **WINDOWS}, "stride is 30, but max_length of 10 leaves room for only 8"),
        ({"stride": 8, **WINDOWS}, "Row 1: stride is 8, but max_length of 10"),
        ({"stride": 2, "max_length": 10}, "stride is the overlap of the rows that return_over"),
        ({"return_overflowing_tokens": True}, "nothing is cut. Give max_length"),
        ({"max_length": 1}, "max_length is 1, and the special tokens alone take 2"),
        ({"truncation": True}, "do not give the model's limit. Give max_length"),
        ({"padding": "max_length"}, "do not give the model's limit. Give max_length"),
        (
            {"text_pairs": ["a"], "truncation": "only_second", "max_length": 9},
            '"only_second" keeps all 52 tokens of the first text, so max_length of 9',
        ),
        (
            {"text_pairs": [LONG * 5000], "max_length": 9, "stride": 2}
            | {"return_overflowing_tokens": True},
            "windows exceed the limit",
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_wrong_combination_is_named(options, message):
    with pytest.raises(TokplayError, match=message):
        both("bert")[0].batch([LONG], **options)


def test_no_texts_give_no_rows():
    found = both("bert")[0].batch([], text_pairs=[], max_length=9, return_overflowing_tokens=True)
    assert found == {"input_ids": [], "attention_mask": [], "overflow_to_sample_mapping": []}


@pytest.mark.parametrize(
    "options", [{}, {"truncation": True}, {"truncation": False, "padding": "max_length"}]
)
def test_rows_are_cut_only_when_asked_and_then_at_the_models_limit(options):
    texts = ["word " * (5 if "padding" in options else 6000), "Hi"]
    library = AutoTokenizer.from_pretrained(family_folder("bert"))
    assert tokplay.load("bert").batch(texts, **options) == library_batch(library, texts, **options)
