"""Gemma 3 squeezes every picture into one square. Gemma 4 scales it to a budget of tokens."""

from math import ceil, floor, sqrt

from tokplay_core.vision.config import Config
from tokplay_core.vision.layout import Grid, Layout, Rule, Size


class Gemma3(Rule):
    def __init__(self, config: Config) -> None:
        self.token = config.text("tokenizer.image_token", default="<image_soft_token>")
        self._opener = config.text("tokenizer.boi_token", default="<start_of_image>")
        self._closer = config.text("tokenizer.eoi_token", default="<end_of_image>")
        self._grid = Grid.square(config.number("processor.image_seq_length", default=256))
        self._resized = Size(
            config.number("image.size.width", default=896),
            config.number("image.size.height", default=896),
        )
        # The processor overrules its config files on pan-and-scan: only a call turns it on.
        self.is_fixed = not config.switch("call.do_pan_and_scan", default=False)
        self._least_crop = config.number("call.pan_and_scan_min_crop_size", default=256)
        self._most_crops = config.number("call.pan_and_scan_max_num_crops", default=4)
        self._least_ratio = config.ratio("call.pan_and_scan_min_ratio_to_activate", default=1.2)

    @property
    def placeholder(self) -> str:
        return self._opener

    def _lay_out(self, size: Size) -> Layout:
        if not (count := self._count_crops(size)):
            return Layout(self._resized, [self._grid])
        columns, rows = (count, 1) if size.width >= size.height else (1, count)
        resized = Size(columns * self._resized.width, rows * self._resized.height)
        overview = self._grid._replace(is_overview=True)
        return Layout(resized, [overview, *self._grid.tiled(columns, rows)])

    def _count_crops(self, size: Size) -> int:
        short, long = sorted(size)
        if self.is_fixed or long / short < self._least_ratio:
            return 0
        count = min(floor(long / short + 0.5), long // self._least_crop)
        count = min(max(count, 2), self._most_crops)
        return count if min(ceil(long / count), short) >= self._least_crop else 0

    def spell(self, layout: Layout) -> str:
        whole, *crops = (
            f"\n\n{self._opener}{self.token * grid.tokens}{self._closer}\n\n"
            for grid in layout.grids
        )
        if not crops:
            return whole
        return (
            f"Here is the original image {whole} and here are some crops to help you see better "
            + " ".join(crops)
        )


class Gemma4(Rule):
    def __init__(self, config: Config) -> None:
        config.require_resizing()
        self.token = config.text("tokenizer.image_token", default="<|image|>")
        self._opener = config.text("tokenizer.boi_token", default="<|image>")
        self._closer = config.text("tokenizer.eoi_token", default="<image|>")
        patch = config.number("image.patch_size", default=16)
        self._cell = patch * config.number("image.pooling_kernel_size", default=3)
        self._budget = config.number("call.max_soft_tokens", "image.max_soft_tokens", default=280)

    def _lay_out(self, size: Size) -> Layout:
        cell = self._cell
        scale = sqrt(self._budget * cell**2 / (size.width * size.height))
        columns, rows = (floor(scale * side / cell) for side in size)
        if not rows:
            columns, rows = min(size.width // size.height, self._budget), 1
        elif not columns:
            columns, rows = 1, min(size.height // size.width, self._budget)
        return Layout(Size(columns * cell, rows * cell), [Grid(columns, rows)])

    def spell(self, layout: Layout) -> str:
        return self._opener + super().spell(layout) + self._closer
