"""The few operations of which every pre-tokenizer is made."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from tokplay_core.unicode.byte_alphabet import spell
from tokplay_core.unicode.text import byte_owners


class Piece(NamedTuple):
    text: str
    origins: Sequence[int]
    """For each character, the index of the one in the segment whose span it takes."""


class Seam(NamedTuple):
    """The characters on either side of a place where a long text might be cut."""

    left: str
    right: str
    separated: bool = False


class Step(ABC):
    @abstractmethod
    def apply(self, piece: Piece, opening: int) -> list[Piece]:
        """`opening` counts the segment's characters that come from offset 0 of the input."""

    def across(self, seam: Seam) -> Seam | None:
        """The seam after this step, or None if cutting there could change the result."""
        return None


def apply_steps(steps: Sequence[Step], pieces: list[Piece], opening: int) -> list[Piece]:
    for step in steps:
        pieces = [part for piece in pieces for part in step.apply(piece, opening)]
    return pieces


class Splitter(Step):
    @abstractmethod
    def cut(self, text: str) -> list[tuple[int, int]]:
        """Where the words are. Text between them is dropped, and so are empty ones."""

    def apply(self, piece: Piece, opening: int) -> list[Piece]:
        text, origins = piece
        spans = self.cut(text)
        return [Piece(text[start:end], origins[start:end]) for start, end in spans if start < end]


class Prefix(Step):
    """Puts a character in front of each piece that lacks it, borrowing the first one's span."""

    def __init__(self, character: str, *, only_first: bool = False) -> None:
        self.character = character
        self.only_first = only_first

    def apply(self, piece: Piece, opening: int) -> list[Piece]:
        text, origins = piece
        if text.startswith(self.character) or (self.only_first and origins[0] >= opening):
            return [piece]
        return [Piece(self.character + text, [origins[0], *origins])]

    def across(self, seam: Seam) -> Seam | None:
        # An earlier step may or may not have cut here; only then does that not matter.
        return seam if seam.right == self.character else None


class MarkSpaces(Step):
    def __init__(self, marker: str) -> None:
        self.marker = marker

    def apply(self, piece: Piece, opening: int) -> list[Piece]:
        return [Piece(piece.text.replace(" ", self.marker), piece.origins)]

    def across(self, seam: Seam) -> Seam:
        return Seam(seam.left.replace(" ", self.marker), seam.right.replace(" ", self.marker))


class SpellBytes(Step):
    def apply(self, piece: Piece, opening: int) -> list[Piece]:
        origins = [piece.origins[owner] for owner in byte_owners(piece.text)]
        return [Piece(spell(piece.text.encode()), origins)]

    def across(self, seam: Seam) -> Seam:
        return Seam(spell(seam.left.encode())[-1], spell(seam.right.encode())[0])
