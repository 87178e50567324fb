"""A pattern of either dialect, with the reference engines' way of finding all matches."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise

from tokplay_core.regex.analysis import reads_across, succeeds_at
from tokplay_core.regex.programs import Programs
from tokplay_core.regex.properties import Dialect
from tokplay_core.regex.rewrite import for_speed
from tokplay_core.regex.tree import UNBOUNDED, Node, Repeat, can_be_empty, sequence, sets_in
from tokplay_core.unicode.charset import CharSet

_REMEMBERED_PROOFS = 4096


class Pattern:
    def __init__(self, tree: Node) -> None:
        self._tree = tree
        self._can_be_empty = can_be_empty(tree)
        self.separable = lru_cache(_REMEMBERED_PROOFS)(self._separable)
        self.always_matches = lru_cache(_REMEMBERED_PROOFS)(self._always_matches)

    @cached_property
    def _programs(self) -> Programs:
        return Programs(for_speed(self._tree))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the matches are. An empty text has none: `tokenizers` never searches one."""
        program, subject = self._programs.prepare(text)
        if self._can_be_empty:
            return _spans_with_empty_matches(program, subject) if text else []
        return list(map(re.Match.span, program.finditer(subject)))

    def matches(self, text: str) -> list[str]:
        if self._can_be_empty:
            return self.split(text)[1::2]
        program, subject = self._programs.prepare(text)
        if subject is text:
            return program.findall(text)
        return _slices(text, map(re.Match.span, program.finditer(subject)))

    def split(self, text: str) -> list[str]:
        """Gaps and matches in turn. The first and last are gaps, and a gap may be empty."""
        if self._can_be_empty:
            return _slices(text, pairwise(chain([0], *self.spans(text), [len(text)])))
        program, subject = self._programs.prepare(text, capture=True)
        parts = program.split(subject)
        if subject is text:
            return parts
        return _slices(text, pairwise(accumulate(map(len, parts), initial=0)))

    def may_match_empty(self) -> bool:
        return self._can_be_empty

    def never_matches(self, character: str) -> bool:
        """Whether it is proved that no match holds this character."""
        return not any(character in chars for chars in sets_in(self._tree))

    def _separable(self, left: str, right: str) -> bool:
        """Whether it is proved that a text cut between these characters keeps its matches."""
        return not self._can_be_empty and not reads_across(self._tree, left, right)

    def _always_matches(self, character: str) -> bool:
        """Whether it is proved that this character lies in a match, wherever it stands."""
        return not self._can_be_empty and succeeds_at(self._tree, character)


@lru_cache(64)
def compile_pattern(source: str, dialect: Dialect) -> Pattern:
    """Parse now, so that a refusal comes at once; compile when the first text arrives."""
    if dialect == "fancy":
        from tokplay_core.regex.fancy import FancyParser

        return Pattern(FancyParser(source).parse())
    from tokplay_core.regex.oniguruma import OnigurumaParser

    return Pattern(OnigurumaParser(source).parse())


def literal_pattern(text: str) -> Pattern:
    return Pattern(sequence(map(CharSet.of, text)))


def class_pattern(chars: CharSet, *, runs: bool = False) -> Pattern:
    """One character of the set, or a run of them."""
    return Pattern(Repeat(chars, 1, UNBOUNDED) if runs else chars)


def _slices(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    return [text[start:end] for start, end in spans]


def _spans_with_empty_matches(program: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    """Unlike `re`, step on after an empty match, and drop one that touches the last match."""
    spans: list[tuple[int, int]] = []
    position = 0
    while position <= len(text) and (match := program.search(text, position)):
        start, end = match.span()
        if not spans or end > spans[-1][1]:
            spans.append((start, end))
        position = end + (start == end)
    return spans
