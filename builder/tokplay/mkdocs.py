"""The MkDocs plugin: `plugins: [tokplay]`."""

import html
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markdown import Markdown
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from tokplay.figures.drawing import Drawing
from tokplay.figures.fences import Fence, FenceExtension
from tokplay.figures.playground import Playground
from tokplay.support.console import printable
from tokplay_core.errors import TokplayError

__all__ = ["TokplayPlugin"]

_FOLDER = "assets/tokplay/"
# A page holds only each figure's text until all other plugins are done with it. So search indexes
# and feeds get the text, a minifier cannot alter the tokens, and a blog post gets the right links
# at each depth where it is shown.
_STAND_IN = re.compile(r"<pre data-tokplay=[\"']?(\d+)[\"']?>.*?</pre>", re.DOTALL)


class _Options(base.Config):  # type: ignore[no-untyped-call]
    config = config_options.Optional(config_options.Type(str))


class TokplayPlugin(BasePlugin[_Options]):  # type: ignore[no-untyped-call]
    _dirty = False

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._dirty = dirty

    def on_config(self, config: MkDocsConfig) -> None:
        try:
            folder = Path(config.config_file_path or "mkdocs.yml").absolute().parent
            self._playground = Playground(folder, self.config.config)
        except TokplayError as error:
            raise PluginError(printable(str(error))) from None
        self._file: File | None = None
        self._problems: list[str] = []
        self._drawings: list[Drawing] = []
        self._extension = FenceExtension(self._figure)
        config.markdown_extensions.append(self._extension)  # type: ignore[arg-type]

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if self._dirty:  # Pages that are not built again still need their tokenizers.
            for self._file in files.documentation_pages():
                if "tokplay" in self._file.content_string:
                    Markdown(extensions=[self._extension]).convert(self._file.content_string)

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        self._file = page.file

    def on_env(self, env: Environment, /, **_: Any) -> None:
        """Every page has been read, and none written."""
        if self._problems:
            raise PluginError(printable("\n".join(dict.fromkeys(self._problems))))

    @event_priority(-100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        url, drawn = get_relative_url(_FOLDER, page.url), count()
        return _STAND_IN.sub(
            lambda found: self._drawings[int(found[1])].html(url, script=not next(drawn)), output
        )

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        try:
            self._playground.build(Path(config.site_dir, _FOLDER))
        except TokplayError as error:
            raise PluginError(printable(str(error))) from None

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> None:
        for path in self._playground.inputs:
            server.watch(str(path))

    def _figure(self, fence: Fence, first: bool) -> str:
        try:
            drawing = self._playground.draw(fence.figure())
        except TokplayError as error:
            self._problems.append(f"{self._place(fence)}: {error}")
            return ""
        self._drawings.append(drawing)
        number, text = len(self._drawings) - 1, html.escape(drawing.figure.text)
        return f'<pre data-tokplay="{number}">{text}</pre>'

    def _place(self, fence: Fence) -> str:
        """By searching the file, since front matter and included snippets shift the lines."""
        if self._file is None:
            return fence.lines[0]
        before, found, _ = self._file.content_string.partition("\n".join(fence.lines))
        line = before.count("\n") + 1
        return (
            f"{self._file.src_uri}:{line}" if found else f"{self._file.src_uri}, {fence.lines[0]}"
        )
