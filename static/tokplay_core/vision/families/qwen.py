"""Qwen2-VL, Qwen2.5-VL and Qwen3-VL: the picture keeps its size, within a range of pixels."""

from math import ceil, floor, sqrt

from tokplay_core.vision.config import Config
from tokplay_core.vision.layout import Grid, Layout, Rule, Size, too_thin

_THINNEST = 200


class Qwen(Rule):
    def __init__(self, config: Config) -> None:
        config.require_resizing()
        self.token = config.text("tokenizer.image_token", default="<|image_pad|>")
        patch = config.number("image.patch_size", default=14)
        self._cell = patch * config.number("image.merge_size", default=2)
        self._least_pixels = config.number(*_keys("min_pixels", "shortest_edge"), default=56 * 56)
        self._most_pixels = config.number(
            *_keys("max_pixels", "longest_edge"), default=1280 * 28**2
        )

    def _lay_out(self, size: Size) -> Layout:
        if max(size) / min(size) > _THINNEST:
            raise too_thin(size, f"a side may be at most {_THINNEST} times the other")
        cell, pixels = self._cell, size.width * size.height
        columns, rows = (round(side / cell) for side in size)
        if columns * rows * cell**2 > self._most_pixels:
            shrink = sqrt(pixels / self._most_pixels)
            columns, rows = (max(1, floor(side / shrink / cell)) for side in size)
        elif columns * rows * cell**2 < self._least_pixels:
            grow = sqrt(self._least_pixels / pixels)
            columns, rows = (ceil(side * grow / cell) for side in size)
        return Layout(Size(columns * cell, rows * cell), [Grid(columns, rows)])


def _keys(old_name: str, new_name: str) -> list[str]:
    return [
        f"{place}.{path}" for place in ("call", "image") for path in (old_name, f"size.{new_name}")
    ]
