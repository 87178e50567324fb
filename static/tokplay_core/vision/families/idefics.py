"""Idefics3 and SmolVLM: square tiles, each with a marker of its place, and then an overview."""

from math import ceil

from tokplay_core.vision.config import Config
from tokplay_core.vision.layout import Grid, Layout, Rule, Size, too_thin

_LONGEST_SIDE = 4096
_USUAL_TILE, _USUAL_TOKENS = 364, 169


class Idefics(Rule):
    def __init__(self, config: Config) -> None:
        self.token = config.text("tokenizer.image_token", default="<image>")
        self._fence = config.text("tokenizer.fake_image_token", default="<fake_token_around_image>")
        self._overview = config.text("tokenizer.global_image_token", default="<global-img>")
        self._tile = config.number("image.max_image_size.longest_edge", default=_USUAL_TILE)
        # With tiles of another size, transformers' default would not be the model's number.
        usual = _USUAL_TOKENS if self._tile == _USUAL_TILE else None
        self._grid = Grid.square(config.number("processor.image_seq_len", default=usual))
        self._resizes = config.switch("image.do_resize", default=True)
        self._longest = config.number(
            "call.size.longest_edge", "image.size.longest_edge", default=4 * _USUAL_TILE
        )
        self.is_fixed = not config.switch(
            "call.do_image_splitting", "image.do_image_splitting", default=True
        )

    def _lay_out(self, size: Size) -> Layout:
        columns, rows = (1, 1) if self.is_fixed else self._count_tiles(size)
        resized = Size(columns * self._tile, rows * self._tile)
        if columns == rows == 1:
            return Layout(resized, [self._grid])
        overview = self._grid._replace(is_overview=True)
        return Layout(resized, [*self._grid.tiled(columns, rows), overview])

    def _count_tiles(self, given: Size) -> Size:
        size = given
        if self._resizes:
            size = Size(*(max(side, 1) for side in _scaled(size, self._longest, even=True)))
            if max(size) > _LONGEST_SIDE:
                size = Size(*(max(side, 1) for side in _scaled(size, _LONGEST_SIDE)))
        size = _scaled(size, ceil(max(size) / self._tile) * self._tile)
        if not min(size):
            raise too_thin(given, "its processor would scale one side to nothing")
        return Size(*(ceil(side / self._tile) for side in size))

    def spell(self, layout: Layout) -> str:
        cells = self.token * self._grid.tokens
        overview = f"{self._fence}{self._overview}{cells}{self._fence}"
        if len(layout.grids) == 1:
            return overview
        columns, rows = (range(1, side // self._tile + 1) for side in layout.resized)
        lines = [
            "".join(f"{self._fence}<row_{row}_col_{column}>{cells}" for column in columns)
            for row in rows
        ]
        return "\n".join([*lines, "", overview])


def _scaled(size: Size, longest: int, *, even: bool = False) -> Size:
    ratio, is_wide = size.width / size.height, size.width >= size.height
    short = int(longest / ratio if is_wide else longest * ratio)
    if even:
        short += short % 2
    return Size(longest, short) if is_wide else Size(short, longest)
