"""Pixtral and Mistral Small: the picture keeps its shape, and a marker ends each row of cells."""

from math import ceil, floor

from tokplay_core.vision.config import Config
from tokplay_core.vision.layout import Grid, Layout, Rule, Size, too_thin

_USUAL_PATCH = 16


class Pixtral(Rule):
    """As in transformers. mistral-common rounds some large sizes the other way."""

    def __init__(self, config: Config) -> None:
        config.require_resizing()
        self.token = config.text("processor.image_token", default="[IMG]")
        self._row_end = config.text("processor.image_break_token", default="[IMG_BREAK]")
        self._closer = config.text("processor.image_end_token", default="[IMG_END]")
        own = config.number("image.patch_size", "image.patch_size.height", default=_USUAL_PATCH)
        # With patches of another size, transformers' defaults would not be the model's numbers.
        patch = config.number("processor.patch_size", default=own if own == _USUAL_PATCH else None)
        self._cell = patch * config.number("processor.spatial_merge_size", default=1)
        self._largest = [
            config.number("image.size.longest_edge", f"image.size.{side}", default=1024)
            for side in Size._fields
        ]

    def _lay_out(self, size: Size) -> Layout:
        shrink = max(1, *(side / most for side, most in zip(size, self._largest, strict=True)))
        columns, rows = (ceil(floor(side / shrink) / self._cell) for side in size)
        if not columns or not rows:
            raise too_thin(size, "its processor would scale one side to nothing")
        return Layout(Size(columns * self._cell, rows * self._cell), [Grid(columns, rows)])

    def spell(self, layout: Layout) -> str:
        (grid,) = layout.grids
        return self._row_end.join([self.token * grid.columns] * grid.rows) + self._closer
