"""LLaVA-1.5 sees one square of the picture. LLaVA-NeXT adds the best of a few grids of tiles."""

from tokplay_core.vision.config import Config
from tokplay_core.vision.layout import Box, Grid, Layout, Rule, Size

_USUAL_GRIDS = [[336, 672], [672, 336], [672, 672], [1008, 336], [336, 1008]]


class Llava(Rule):
    is_fixed = True

    def __init__(self, config: Config) -> None:
        self.token = config.text(
            "tokenizer.image_token", "processor.image_token", default="<image>"
        )
        kind = config.text("image.image_processor_type", default="CLIP")
        self._crops = config.switch("image.do_center_crop", default=not kind.startswith("Siglip"))
        self._pads = kind.startswith("Llava") and config.switch("image.do_pad", default=False)
        key = "image.crop_size" if self._crops else "image.size"
        self._tile = Size(*(config.number(key, f"{key}.{side}") for side in Size._fields))
        patch = config.number("processor.patch_size")
        # The vision encoder's class token comes first, unless the strategy drops it.
        leading = config.number("processor.num_additional_image_tokens", default=0, least=0)
        if config.text("processor.vision_feature_select_strategy", default="full") == "default":
            leading -= 1
        self._grid = Grid(self._tile.width // patch, self._tile.height // patch, leading=leading)

    def _lay_out(self, size: Size) -> Layout:
        box = Box()
        if self._crops or self._pads:
            side = max(size) if self._pads else min(size)
            box = Box.centred(side / size.width, side / size.height)
        return Layout(self._tile, [self._grid._replace(box=box)])


class LlavaNext(Llava):
    is_fixed = False

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        pairs = config.pairs("image.image_grid_pinpoints", default=_USUAL_GRIDS)
        self._canvases = [Size(width, height) for height, width in pairs]

    def _lay_out(self, size: Size) -> Layout:
        canvas = max(self._canvases, key=lambda canvas: _merit(canvas, size))
        columns = self._grid.columns * (canvas.width // self._tile.width)
        rows = self._grid.rows * (canvas.height // self._tile.height)
        # Rows or columns that show only padding are left out, as many on either side.
        if size.width * rows > size.height * columns:
            filled = size.height * columns // size.width
            rows -= (rows - filled) // 2 * 2
        else:
            filled = size.width * rows // size.height
            columns -= (columns - filled) // 2 * 2
        overview = self._grid._replace(is_overview=True)
        return Layout(canvas, [overview, Grid(columns, rows, after_row=1)])


def _merit(canvas: Size, size: Size) -> tuple[int, int]:
    """The best canvas keeps the most of the picture's pixels, and then is the smallest."""
    scale = min(canvas.width / size.width, canvas.height / size.height)
    kept = min(int(size.width * scale) * int(size.height * scale), size.width * size.height)
    return kept, -canvas.width * canvas.height
