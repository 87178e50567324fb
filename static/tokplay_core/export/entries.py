"""A vocabulary's entries by id, as their UTF-8 and their lengths: the form that the kernel takes.

A quarter of a million separate strings would cost each visitor a tenth of a second, and 15 MB.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from tokplay_core.lazy import lazy


class Entries:
    """An id with no entry has the length 0, and gives None. `blank` lists those that are ""."""

    def __init__(self, data: bytes, lengths: array[int], blank: list[int], size: int) -> None:
        self.data, self.lengths, self.blank, self.size = data, lengths, blank, size

    @classmethod
    def of(cls, tokens: Entries | Iterable[str | None]) -> Entries:
        if isinstance(tokens, Entries):
            return tokens
        listed = list(tokens)
        parts = [b"" if token is None else str.encode(token) for token in listed]
        blank = [number for number, token in enumerate(listed) if token == ""]
        size = len(listed) - listed.count(None)
        return cls(b"".join(parts), array("i", map(len, parts)), blank, size)

    @lazy
    def _starts(self) -> array[int]:
        return array("i", accumulate(self.lengths, initial=0))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, number: int) -> str | None:
        if not (0 <= number < len(self.lengths) and self.lengths[number]):
            return "" if number in self.blank else None
        return self.data[self._starts[number] : self._starts[number + 1]].decode()

    def __iter__(self) -> Iterator[str | None]:
        return map(self.__getitem__, range(len(self)))

    def starts_with(self, other: Entries) -> bool:
        return self.lengths[: len(other)] == other.lengths and self.data.startswith(other.data)

    def find(self, token: str) -> int | None:
        """The first id of one entry, without a dictionary of them all."""
        at, wanted = -1, token.encode("utf-8", "surrogatepass")
        while token and (at := self.data.find(wanted, at + 1)) >= 0:
            number = bisect_right(self._starts, at) - 1
            if self[number] == token:
                return number
        return None if token else next(iter(self.blank), None)
