"""A picture as a model is fed it, and the rule that lays it out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from math import isqrt
from typing import NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_PICTURE_TILES, MAX_PICTURE_TOKENS


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width:,} × {self.height:,}"


class Box(NamedTuple):
    """In fractions of the picture. It reaches past 0 and 1 where the picture is padded."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @classmethod
    def centred(cls, width: float, height: float) -> Box:
        return cls((1 - width) / 2, (1 - height) / 2, (1 + width) / 2, (1 + height) / 2)


class Grid(NamedTuple):
    """A part of the picture, cut into cells. Each cell is one picture token, row by row."""

    columns: int
    rows: int
    box: Box = Box()
    is_overview: bool = False
    """It shows the whole picture once more, beside the tiles."""
    leading: int = 0
    """Picture tokens that stand for no cell: before the first row, and after each row."""
    after_row: int = 0

    @property
    def tokens(self) -> int:
        return self.leading + self.rows * (self.columns + self.after_row)

    @classmethod
    def square(cls, tokens: int) -> Grid:
        side = isqrt(tokens)
        return cls(side, side) if side * side == tokens else cls(tokens, 1)

    def tiled(self, columns: int, rows: int) -> list[Grid]:
        """This grid on each of the picture's tiles."""
        if columns * rows > MAX_PICTURE_TILES:
            raise _too_many(columns * rows, "tiles", MAX_PICTURE_TILES)
        return [
            self._replace(box=Box(x / columns, y / rows, (x + 1) / columns, (y + 1) / rows))
            for y in range(rows)
            for x in range(columns)
        ]


class Layout(NamedTuple):
    resized: Size
    grids: list[Grid]
    """In the order of their tokens."""

    @property
    def tokens(self) -> int:
        """The picture tokens, without the markers around them."""
        return sum(grid.tokens for grid in self.grids)


class Rule(ABC):
    """One family's way with pictures. The arithmetic keeps the order of transformers' own, since
    another order would round differently."""

    token: str
    """Stands for a cell. The model puts the cell's embedding in its place."""
    is_fixed = False
    """Every picture takes the same tokens, whatever its size."""
    options_read: Collection[str] = ()
    """Those of a chat's options that had a say."""

    @property
    def placeholder(self) -> str:
        """What the chat template writes for a picture."""
        return self.token

    @abstractmethod
    def _lay_out(self, size: Size) -> Layout: ...

    def lay_out(self, size: Size) -> Layout:
        layout = self._lay_out(size)
        if layout.tokens > MAX_PICTURE_TOKENS:
            raise _too_many(layout.tokens, "tokens", MAX_PICTURE_TOKENS)
        return layout

    def spell(self, layout: Layout) -> str:
        """The text that takes the placeholder's place."""
        return self.token * layout.tokens


def too_thin(size: Size, reason: str) -> TokplayError:
    return TokplayError(
        f"At {size} pixels the picture is too thin for this model: {reason}. Crop or pad it."
    )


def _too_many(count: int, things: str, limit: int) -> TokplayError:
    return TokplayError(
        f"The picture would take {count:,} {things}, and the limit is {limit:,}. Check the sizes "
        "in the model's preprocessor_config.json."
    )
