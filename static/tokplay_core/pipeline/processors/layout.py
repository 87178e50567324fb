"""Where a post-processor puts the texts, and what it writes around them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tokplay_core.encoding import NONE
from tokplay_core.pipeline.processors.trimming import Trim


class Fixed(NamedTuple):
    """A token that comes from the template and not from a text."""

    id: int
    token: str
    type_id: int = 0
    special: bool = True


class Body(NamedTuple):
    """The place of the first (0) or second (1) text's tokens."""

    text: int
    type_id: int
    overflowed: bool = False
    """It is a later window of its text. The library forgets to change those ones' type."""
    trims: tuple[Trim, ...] = ()


Item = Fixed | Body


class Layout(NamedTuple):
    items: list[Item]
    sequences: dict[int, range]
    """The items that count as each sequence."""

    def of_type(self, type_id: int) -> Layout:
        items = [
            item if isinstance(item, Body) and item.overflowed else item._replace(type_id=type_id)
            for item in self.items
        ]
        return Layout(items, self.sequences)

    def as_sequence(self, number: int) -> Layout:
        return Layout(self.items, {**self.sequences, number: range(len(self.items))})

    def between(self, before: list[Fixed], after: Fixed, number: int) -> Layout:
        inner = [
            item._replace(special=False) if isinstance(item, Fixed) else item for item in self.items
        ]
        place = range(len(before), len(before) + len(inner))
        return Layout([*before, *inner, after], {number: place})

    def sequence_ids(self) -> list[int]:
        """For each item. As in the library, a sequence that has no place takes them all."""
        ids = [NONE] * len(self.items)
        for number in range(len(self.sequences) or 1):
            for index in self.sequences.get(number, range(len(ids))):
                ids[index] = number
        return ids


def joined(parts: Iterable[Layout]) -> Layout:
    whole = Layout([], {})
    for items, sequences in parts:
        shift = len(whole.items)
        for number, place in sequences.items():
            whole.sequences[number] = range(place.start + shift, place.stop + shift)
        whole.items.extend(items)
    return whole
