"""Tokenizers put together at random from every component, against the library."""

from random import Random

import pytest

from tests.support.codecs import public
from tests.support.pipelines import (
    assert_same,
    assert_same_decoding,
    assert_same_details,
    both,
    outcome,
    random_text,
    random_tokenizer,
)


def count_matching_texts(seed):
    reference, core = both(random_tokenizer(seed))
    assert public(core).info()["vocabSize"] == reference.get_vocab_size()
    random = Random(seed)
    compared = 0
    for round_number in range(20):
        split = round_number % 5 == 4
        reference.encode_special_tokens = split
        text = random_text(random, 150 if round_number == 0 else 14)
        answers = [
            outcome(lambda a=add, t=text: reference.encode(t, None, False, a))
            for add in (True, False)
        ]
        if None not in answers:
            assert_same(reference, core, text, special_tokens="split" if split else "allow")
            assert core.count(text, special_tokens="split" if split else "allow") == len(answers[0])
            compared += 1
        if round_number % 5 < 3:
            other = random_text(random)
            forms = [(text, None), (text, other), (text.split("a"), other.split())]
            assert_same_details(reference, core, *forms[round_number % 5])
        ids = random.choices(range(reference.get_vocab_size() + 2), k=random.randint(0, 6))
        assert_same_decoding(reference, core, ids)
    reference.encode_special_tokens = False
    texts = [random_text(random) for _ in range(4)]
    if expected := outcome(lambda: reference.encode_batch(texts)):
        assert core.count_each(texts) == list(map(len, expected))
        joined = [core.join([body]) for body in core.body_each(texts)]
        assert [(core.spell(e), [*zip(e.starts, e.ends, strict=True)]) for e in joined] == [
            (each.tokens, each.offsets) for each in expected
        ]
    return compared


@pytest.mark.parametrize(
    "seeds", [range(120), pytest.param(range(120, 10_000), marks=pytest.mark.exhaustive)], ids=len
)
def test_random_pipelines_equal_the_library(seeds, engine):
    compared = 0
    for seed in seeds:
        try:
            compared += count_matching_texts(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert compared > 15 * len(seeds)
