"""The few operations of which every pre-tokenizer is made."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from tokplay_core.unicode.byte_alphabet import spell
from tokplay_core.unicode.tables import members
from tokplay_core.unicode.utf8 import byte_owners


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
    def cut(self, text: str) -> tuple[list[str], list[str] | None]:
        """The words, and the dropped text before, between and after them (None if there is none).

        A word can be empty only where there are gaps.
        """

    def apply(self, piece: Piece, opening: int) -> list[Piece]:
        words, gaps = self.cut(piece.text)
        parts = []
        position = 0
        for index, word in enumerate(words):
            position += len(gaps[index]) if gaps else 0
            if word:
                parts.append(Piece(word, piece.origins[position : position + len(word)]))
            position += len(word)
        return parts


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


class DropLeadingSpace(Step):
    """Lets a splitter keep the space before a word, which halves the number of pieces."""

    def __init__(self) -> None:
        self.spaces = members("whitespace")

    def apply(self, piece: Piece, opening: int) -> list[Piece]:
        word = piece.text.lstrip(self.spaces)
        return [Piece(word, piece.origins[-len(word) :])] if word else []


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
