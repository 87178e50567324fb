"""The Python-Markdown extension, for tools that run no MkDocs plugins."""

from functools import cache
from pathlib import Path

from tokplay.figures.fences import Fence, FenceExtension
from tokplay.figures.playground import Playground
from tokplay_core.errors import TokplayError

__all__ = ["TokplayExtension", "makeExtension"]


class TokplayExtension(FenceExtension):
    """Draws ```tokplay blocks, and builds their playground in `output`, to be served at `url`."""

    def __init__(
        self, output: str = "site/tokplay", url: str = "/tokplay/", config: str | None = None
    ) -> None:
        super().__init__(self._figure)
        self._url = url.removesuffix("/") + "/"
        self._site = _site(Path.cwd(), output, config)

    def _figure(self, fence: Fence, first: bool) -> str:
        try:
            drawing = self._site.playground.draw(fence.figure())
        except TokplayError as error:
            raise TokplayError(f"Line {fence.start + 1}, {fence.lines[0]}: {error}") from None
        self._site.keep_up()
        return drawing.html(self._url, script=first)


class _Site:
    """Markdown does not say when the last page is done, so each new tokenizer brings a build."""

    def __init__(self, folder: Path, output: str, config: str | None) -> None:
        self.playground = Playground(folder, config)
        self._output = folder / output
        self._built: list[str] = []

    def keep_up(self) -> None:
        if self._built != self.playground.ids or not self._output.exists():
            self.playground.build(self._output)
            self._built = self.playground.ids


# Tools make a new extension for each page, and all of those fill one site.
_site = cache(_Site)
makeExtension = TokplayExtension
