"""Byte-pair merging: join the pair of lowest rank, the leftmost first, until none is left."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Container
from heapq import heappop, heappush
from typing import NamedTuple

from tokplay_core.pipeline.models.base import SPACE_MARKER, Model, Token
from tokplay_core.pipeline.pre_tokenizers.splitters import BeforeMarks
from tokplay_core.pipeline.pre_tokenizers.steps import Step

MISSING = -1
"""The id of a character that is no entry. It may still merge into one."""


PUNCTUATION = ",.;:!?()-'\"‘’“”—，。"
"""SentencePiece seldom joins it to a letter, and a word without it is far more often cached."""


def sticky_characters(seams: set[str], entries: Container[str]) -> dict[str, str]:
    """For ▁ and for punctuation, the characters that a merge may join to such a mark.

    `seams` are the pairs of characters that meet in a merge. After any other character no merge
    can cross, so a word may be cut there.

    >>> sticky_characters({">▁", "ab", "a,"}, {"a", "b", ",", "."})
    {'▁': '>▁', ',.': ',.a'}
    """
    groups = SPACE_MARKER, "".join(mark for mark in PUNCTUATION if mark in entries)
    return {
        marks: "".join(sorted({*marks, *(seam[0] for seam in seams if seam[1] in marks)}))
        for marks in groups
        if marks
    }


class Merge(NamedTuple):
    """The symbols that began as numbers `left` and `right` were joined into the token `id`."""

    rank: int
    left: int
    right: int
    id: int


class MergingModel(Model):
    ignore_merges: bool
    """Whether a word that is an entry is taken whole, without merging."""

    def symbols(self, word: str) -> list[Token]:
        """What merging starts from."""
        return [Token(self.ids.get(letter, MISSING), at, at + 1) for at, letter in enumerate(word)]

    def safe_cuts(self) -> list[Step]:
        sticky = self.spec.get("sticky")
        return [] if sticky is None else [BeforeMarks(sticky)]

    @abstractmethod
    def rule(self, word: str, left: Token, right: Token) -> tuple[int, int] | None:
        """The rank of a pair and the id that it makes, if it can be merged."""

    def merge(self, word: str) -> tuple[list[Token], list[Merge]]:
        """The symbols that are left in the end, and the merges that led to them."""
        symbols = dict(enumerate(self.symbols(word)))
        following = {number: number + 1 for number in symbols}
        preceding = {number: number - 1 for number in symbols}
        queue: list[tuple[Merge, Token, Token]] = []

        def offer(left: int, right: int) -> None:
            if left in symbols and right in symbols:
                pair = symbols[left], symbols[right]
                if rule := self.rule(word, *pair):
                    heappush(queue, (Merge(rule[0], left, right, rule[1]), *pair))

        for number in symbols:
            offer(number, number + 1)
        history = []
        while queue:
            merge, left, right = heappop(queue)
            if symbols.get(merge.left) != left or symbols.get(merge.right) != right:
                continue  # One of the two has been merged with another since it was offered.
            history.append(merge)
            symbols[merge.left] = Token(merge.id, left.start, right.end)
            del symbols[merge.right]
            after = following[merge.left] = following[merge.right]
            preceding[after] = merge.left
            offer(preceding[merge.left], merge.left)
            offer(merge.left, after)
        return list(symbols.values()), history
