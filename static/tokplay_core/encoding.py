"""Tokens as named columns, which stay compact and cross to JavaScript as typed arrays."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_RESULT_TOKENS

NONE = -1
"""In `words` and `sequences`: the token comes from a template, and not from a text."""

IGNORED_LABEL = -100
"""The label of a token that is not trained on, as in PyTorch."""


class Encoding:
    """Each column has one number for each token. Spans count code points.

    The last four columns are empty unless details were asked for. `spellings` holds, by position,
    the few tokens whose string may not be the model's entry for their id: added tokens as they
    stood in the text, a template's tokens, and Unigram's unknowns.
    """

    COLUMNS = ("ids", "starts", "ends", "words", "types", "sequences", "special")

    def __init__(
        self, ids: Iterable[int] = (), starts: Iterable[int] = (), ends: Iterable[int] = ()
    ) -> None:
        self.ids = array("i", ids)
        self.starts = array("i", starts)
        self.ends = array("i", ends)
        self.words = array("i")
        self.types = array("i")
        self.sequences = array("i")
        self.special = array("i")
        self.spellings: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def append(self, token_id: int, start: int, end: int, spelling: str | None = None) -> None:
        if spelling is not None:
            self.spellings[len(self.ids)] = spelling
        self.ids.append(token_id)
        self.starts.append(start)
        self.ends.append(end)

    def extend(self, other: Encoding) -> None:
        shift = len(self)
        self.spellings.update({at + shift: spelt for at, spelt in other.spellings.items()})
        for name in self.COLUMNS:
            getattr(self, name).extend(getattr(other, name))

    def slice(self, first: int, last: int) -> Encoding:
        spellings, wanted = self.spellings, range(first, last)
        # Going through the shorter of the two keeps many small slices linear.
        places = wanted if len(wanted) < len(spellings) else spellings
        return self._part(first, last, [at for at in places if at in spellings and at in wanted])

    def split(self, bounds: Iterable[int]) -> Iterator[Encoding]:
        """The slice between each two neighbouring positions."""
        spelt = sorted(self.spellings)
        for first, last in pairwise(bounds):
            yield self._part(
                first, last, spelt[bisect_left(spelt, first) : bisect_left(spelt, last)]
            )

    def _part(self, first: int, last: int, spelt: list[int]) -> Encoding:
        part = Encoding.__new__(Encoding)  # Its empty columns would take as long as the slices.
        for name in self.COLUMNS:
            setattr(part, name, getattr(self, name)[first:last])
        part.spellings = {at - first: self.spellings[at] for at in spelt}
        return part


def check_token_count(count: int) -> None:
    if count > MAX_RESULT_TOKENS:
        raise TokplayError(
            f"The result would have {count:,} tokens, and the limit is {MAX_RESULT_TOKENS:,}. "
            "Split the text into parts."
        )


def repeated(value: int, count: int) -> array[int]:
    return array("i", [value]) * count


def with_none(column: array[int]) -> list[int | None]:
    """Word or sequence ids as transformers lists them."""
    return [None if value == NONE else value for value in column]
