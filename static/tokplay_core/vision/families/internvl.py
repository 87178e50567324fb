"""InternVL: the grid of tiles whose shape is closest to the picture's, and then an overview."""

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_PICTURE_TILES
from tokplay_core.vision.config import Config
from tokplay_core.vision.layout import Grid, Layout, Rule, Size


class InternVL(Rule):
    def __init__(self, config: Config) -> None:
        self.token = config.text("tokenizer.context_image_token", default="<IMG_CONTEXT>")
        self._opener = config.text("tokenizer.start_image_token", default="<img>")
        self._closer = config.text("tokenizer.end_image_token", default="</img>")
        self._grid = Grid.square(config.number("processor.image_seq_length", default=256))
        self._tile = Size(
            *(config.number("image.size", f"image.size.{side}") for side in Size._fields)
        )
        least = config.number("call.min_patches", "image.min_patches", default=1)
        most = config.number("call.max_patches", "image.max_patches", default=12)
        if not least <= most <= MAX_PICTURE_TILES:
            raise TokplayError(
                f"max_patches must be between min_patches and {MAX_PICTURE_TILES:,}. Correct it."
            )
        # The processor overrules its config files on this: only a call turns tiles off.
        self.is_fixed = most == 1 or not config.switch("call.crop_to_patches", default=True)
        self._shapes = [
            (columns, count // columns)
            for count in range(least, most + 1)
            for columns in range(1, count + 1)
            if count % columns == 0
        ]

    def _lay_out(self, size: Size) -> Layout:
        columns, rows = (1, 1) if self.is_fixed else self._closest_shape(size)
        grids = self._grid.tiled(columns, rows)
        if len(grids) > 1:
            grids.append(self._grid._replace(is_overview=True))
        return Layout(Size(columns * self._tile.width, rows * self._tile.height), grids)

    def _closest_shape(self, size: Size) -> tuple[int, int]:
        """Of equally close shapes, the largest that the picture would fill more than half of."""
        ratio = size.width / size.height
        gaps = [abs(ratio - columns / rows) for columns, rows in self._shapes]
        least_gap = min(gaps)
        best, *larger = (s for s, gap in zip(self._shapes, gaps, strict=True) if gap == least_gap)
        tile_pixels = self._tile.width * self._tile.height
        for columns, rows in larger:
            if 2 * size.width * size.height > columns * rows * tile_pixels:
                best = columns, rows
        return best

    def spell(self, layout: Layout) -> str:
        return self._opener + super().spell(layout) + self._closer
