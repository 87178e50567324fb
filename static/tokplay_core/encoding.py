"""Tokens held as columns, which stay compact and cross to JavaScript as typed arrays."""

from __future__ import annotations

from array import array
from collections.abc import Iterable


class Encoding:
    """Ids and their spans in code points.

    `spellings` holds, by position, the few tokens whose string may not be the model's entry for
    their id: added tokens as they stood in the text, and Unigram's unknowns.
    """

    __slots__ = ("ends", "ids", "spellings", "starts")

    def __init__(
        self, ids: Iterable[int] = (), starts: Iterable[int] = (), ends: Iterable[int] = ()
    ) -> None:
        self.ids = array("i", ids)
        self.starts = array("i", starts)
        self.ends = array("i", ends)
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
        for position, spelling in other.spellings.items():
            self.spellings[len(self.ids) + position] = spelling
        self.ids += other.ids
        self.starts += other.starts
        self.ends += other.ends

    def slice(self, first: int, last: int) -> Encoding:
        part = Encoding(self.ids[first:last], self.starts[first:last], self.ends[first:last])
        part.spellings = {
            position - first: spelling
            for position, spelling in self.spellings.items()
            if first <= position < last
        }
        return part
