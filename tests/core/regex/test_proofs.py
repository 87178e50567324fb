import random
from collections import Counter
from contextlib import suppress

import pytest

from tests.core.regex.random_patterns import random_pattern, random_text
from tests.core.regex.references import DIALECTS, REAL_PATTERNS, WORD_PATTERNS
from tokplay_core.errors import TokplayError
from tokplay_core.regex import class_pattern, compile_pattern, literal_pattern, word_characters


def check_proofs(pattern, text, proved):
    spans = pattern.spans(text)
    assert pattern.can_be_empty or all(start < end for start, end in spans)
    for at, character in enumerate(text):
        inside = any(start <= at < end for start, end in spans)
        if pattern.always_matches(character):
            proved["always"] += 1
            assert inside, (text, at)
        if pattern.never_matches(character):
            proved["never"] += 1
            assert not inside, (text, at)
        if at and pattern.separable(text[at - 1], character):
            proved["separable"] += 1
            later = [(start + at, end + at) for start, end in pattern.spans(text[at:])]
            assert pattern.spans(text[:at]) + later == spans, (text, at)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("count", [100, pytest.param(5000, marks=pytest.mark.exhaustive)])
def test_what_is_proved_holds(dialect, count):
    rng = random.Random(count)
    proved = Counter()
    for source in [*REAL_PATTERNS.values(), *(random_pattern(rng) for _ in range(count))]:
        with suppress(TokplayError):
            pattern = compile_pattern(source, dialect)
            for _ in range(10):
                check_proofs(pattern, random_text(rng), proved)
    assert min(proved[kind] for kind in ("always", "never", "separable")) > count


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("name", [*WORD_PATTERNS, "deepseek-v3", "spaces", "whitespace"])
def test_real_patterns_can_be_cut_between_a_letter_and_a_space(dialect, name):
    pattern = compile_pattern(REAL_PATTERNS[name], dialect)
    assert all(pattern.separable(letter, " ") for letter in "asZéಕ中𝐀")


def test_literals_and_classes_can_be_cut():
    assert literal_pattern("ab").separable("a", " ")
    assert not literal_pattern("a b").separable("a", " ")
    assert class_pattern(word_characters()).separable("a", "b")
    assert not class_pattern(word_characters(), runs=True).separable("a", "b")


@pytest.mark.parametrize("name", WORD_PATTERNS)
def test_word_patterns_are_proved_to_leave_no_gap(name):
    pattern = compile_pattern(REAL_PATTERNS[name], "fancy")
    assert all(map(pattern.always_matches, "aZ1 \n'!\u0301中😀\0"))
