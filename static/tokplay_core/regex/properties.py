"""Named sets of characters and case folding, as each reference engine has them."""

from __future__ import annotations

from bisect import bisect_left
from functools import cache
from typing import Literal

from tokplay_core.unicode.charset import CharSet

Dialect = Literal["oniguruma", "fancy"]

_unpack = cache(CharSet.unpack)


@cache
def packed_sets(dialect: Dialect) -> dict[str, str]:
    from tokplay_core.regex import tables

    own = tables.ONIGURUMA if dialect == "oniguruma" else tables.FANCY
    rows = (row.split(" :") for row in (*tables.BOTH, *own))
    return {name: packed for names, packed in rows for name in names.split()}


def named_set(dialect: Dialect, *names: str) -> CharSet | None:
    """The first of these that the dialect knows: `\\d`, `[:alpha:]`, `gc=lu`, `sc=han`, `emoji`."""
    known = packed_sets(dialect)
    return next((_unpack(known[name]) for name in names if name in known), None)


def shorthand(dialect: Dialect, spelling: str) -> CharSet:
    return _unpack(packed_sets(dialect)[spelling])


def word_characters() -> CharSet:
    """What `\\w` matches in Rust's regex crate."""
    return shorthand("fancy", r"\w")


@cache
def _case_groups() -> dict[str, str]:
    from tokplay_core.regex import tables

    return {character: group for group in tables.CASE_GROUPS.split() for character in group}


@cache
def _cased_characters() -> list[str]:
    return sorted(_case_groups())


def case_variants(character: str) -> str:
    """The characters that equal this one when case is ignored, itself included."""
    return _case_groups().get(character, character)


def ignoring_case(chars: CharSet) -> CharSet:
    cased = _cased_characters()
    variants = (
        case_variants(character)
        for start, end in chars.ranges()
        for character in cased[
            bisect_left(cased, start, key=ord) : bisect_left(cased, end, key=ord)
        ]
    )
    return chars | CharSet.of("".join(variants))


@cache
def long_folds() -> dict[str, str]:
    """Oniguruma's characters that fold to several, such as ß to ss."""
    from tokplay_core.regex import tables

    return {entry[0]: entry[1:] for entry in tables.LONG_FOLDS.split()}
