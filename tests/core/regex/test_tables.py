"""If these fail after an upgrade of a reference library, run `python -m scripts.probe_regex`."""

import pytest

from scripts import probe_regex
from scripts.probe_regex_names import spellings
from tests.core.regex.references import DIALECTS, assert_agrees
from tokplay_core.regex import compile_pattern
from tokplay_core.regex.properties import case_variants, long_folds, named_set

COMMON = [rf"\p{{{name}}}" for name in ("N", "Cn")] + [r"\s"]


def around_edges(chars):
    """A newer Unicode mostly adds characters next to those that it has."""
    points = {bound + step for bound in (*chars.bounds, 1) for step in (-1, 0)}
    valid = (p for p in points if 0 <= p < 0x110000 and p not in probe_regex.SURROGATES)
    return "".join(map(chr, sorted(valid)))


def assert_same_members(dialect, atom, text):
    ours = "".join(compile_pattern(atom, dialect).split(text)[1::2])
    assert ours == probe_regex.matched(dialect, atom, text), atom


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_set_at_its_edges(dialect):
    for aliases in spellings(dialect):
        for name, atom in aliases.items():
            chars = named_set(dialect, name)
            assert (chars is not None) == probe_regex.accepts(dialect, atom), atom
        if chars is not None:
            assert_same_members(dialect, atom, around_edges(chars))


@pytest.mark.parametrize("atom", COMMON)
def test_common_sets_in_the_planes_in_use(atom):
    assert_same_members("oniguruma", atom, probe_regex.every_character()[:0x34000])


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_sample_of_case_groups(dialect):
    cased = probe_regex.cased_characters()
    for letter in cased[::40]:
        others = probe_regex.matched(dialect, f"(?i:[^{letter}])", cased)
        assert set(case_variants(letter)) == set(cased) - set(others)


def test_long_folds():
    text = " ".join(
        f"{letter} {folded} {folded.upper()}" for letter, folded in long_folds().items()
    )
    for letter, folded in long_folds().items():
        assert_agrees("oniguruma", f"(?i:{letter})", text)
        assert_agrees("oniguruma", f"(?i:{folded})", text)


@pytest.mark.exhaustive
def test_the_tables_are_what_the_probe_writes():
    assert probe_regex.render() == probe_regex.TABLES.read_text(encoding="ascii")
