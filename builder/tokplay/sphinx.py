"""The Sphinx extension: `extensions = ["tokplay.sphinx"]`.

Reading only notes each figure, so it is safe in parallel. Every build then draws all figures in the
main process, which checks the counts of unchanged pages too.
"""

from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.domains import Domain
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata, OptionSpec
from sphinx.writers.html5 import HTML5Translator

from tokplay.figures.drawing import Drawing
from tokplay.figures.figure import Figure, read_figure
from tokplay.figures.playground import Playground
from tokplay.support.cache import fingerprint
from tokplay.support.console import printable
from tokplay_core.errors import TokplayError

__all__ = ["setup"]

_FOLDER = "_static/tokplay/"
_logger = logging.getLogger(__name__)


class _AnyOption(dict[str, Any]):
    """Lets every option through, so that a misspelt one fails the build with a suggestion."""

    def __missing__(self, name: str) -> Any:
        return lambda value: (value or "").strip()

    def __bool__(self) -> bool:
        return True


class _Directive(SphinxDirective):
    has_content = True
    optional_arguments = 1  # Only to refuse it: it would become part of the text.
    final_argument_whitespace = True
    option_spec: ClassVar[OptionSpec] = _AnyOption()

    def run(self) -> list[nodes.Node]:
        text = "\n".join(self.content)
        node = nodes.literal_block(text, text, language="none")
        self.set_source_info(node)
        figure: Figure | str
        try:
            if self.arguments:
                raise TokplayError(
                    "Write each option on a line of its own, as :tokenizer: gpt2, "
                    "and the text after a blank line."
                )
            figure = node["tokplay"] = read_figure(self.options, text)
        except TokplayError as error:
            figure = str(error)
        _pages(self.env).setdefault(self.env.docname, []).append((self.get_location(), figure))
        return [node]


class _Drawn(nodes.General, nodes.Element):
    """The page gets its `html`, and the search index its child: the text without the ids."""


def _write_drawn(translator: HTML5Translator, node: _Drawn) -> None:
    translator.body.append(node["html"])
    raise nodes.SkipNode


class _Figures(Domain):
    """Sphinx keeps a domain's data between builds, and merges it after a parallel read."""

    name = "tokplay"
    label = "tokplay"
    initial_data: ClassVar[dict[str, Any]] = {"pages": {}, "written": {}}

    def clear_doc(self, docname: str) -> None:
        self.data["pages"].pop(docname, None)

    def merge_domaindata(self, docnames: Any, otherdata: dict[str, Any]) -> None:
        pages = otherdata["pages"]
        self.data["pages"].update({name: pages[name] for name in docnames if name in pages})

    def resolve_any_xref(self, *_: Any, **__: Any) -> list[Any]:
        return []


def _pages(env: BuildEnvironment) -> dict[str, list[tuple[str, Figure | str]]]:
    """For each page, the place of each figure, and the figure or what is wrong with it."""
    return env.domaindata["tokplay"]["pages"]  # type: ignore[no-any-return]


class _Build:
    def __init__(self) -> None:
        self._playground: Playground | None = None
        self._drawings: dict[Figure, Drawing] = {}
        self._failed = False

    def draw(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        """Returns the pages whose figures have changed since they were written to this folder."""
        self._drawings, self._failed = {}, False
        try:
            self._playground = playground = Playground(Path(app.confdir), app.config.tokplay_config)
        except TokplayError as error:
            self._fail(error)
            return []
        sums = {
            page: fingerprint(self._draw_one(playground, *noted) for noted in figures)
            for page, figures in sorted(_pages(env).items())
        }
        written = env.domaindata["tokplay"]["written"]
        before, written[str(app.outdir)] = written.get(str(app.outdir), {}), sums
        return [page for page in sums if sums[page] != before.get(page)]

    def place(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        first = True
        for node in list(doctree.findall(nodes.literal_block)):
            drawing = self._drawings.get(node.attributes.pop("tokplay", None))
            if drawing and _makes_web_pages(app.builder):
                url = relative_uri(app.builder.get_target_uri(docname), _FOLDER)
                words = nodes.Text(drawing.figure.text)
                drawn = _Drawn("", words, html=drawing.html(url, script=first))
                # Wrapped, so that a label before the figure keeps its id.
                node.replace_self(nodes.compound("", drawn))
                first = False
            elif drawing:
                text = drawing.plain_text()
                node.replace_self(nodes.literal_block(text, text, language="none"))

    def finish(self, app: Sphinx, exception: Exception | None) -> None:
        if self._playground and _makes_web_pages(app.builder) and not (exception or self._failed):
            try:
                self._playground.build(Path(app.outdir, _FOLDER))
            except TokplayError as error:
                self._fail(error)
        if self._failed:  # With or without -W.
            app.statuscode = 1

    def _draw_one(self, playground: Playground, location: str, figure: Figure | str) -> str:
        try:
            if isinstance(figure, str):
                raise TokplayError(figure)
            self._drawings[figure] = playground.draw(figure)
        except TokplayError as error:
            self._fail(error, location)
            return ""
        return self._drawings[figure].html("", script=True)

    def _fail(self, error: TokplayError, location: str | None = None) -> None:
        _logger.error("%s", printable(str(error)), location=location)
        self._failed = True


def _makes_web_pages(builder: Builder) -> bool:
    """EPUB, help files and JSON hold HTML too, but no place that a playground could run from."""
    is_html = isinstance(builder, StandaloneHTMLBuilder)
    return (
        is_html
        and not getattr(builder, "embedded", False)
        and not hasattr(builder, "implementation")
    )


def setup(app: Sphinx) -> ExtensionMetadata:
    build = _Build()
    app.add_config_value("tokplay_config", None, "", types=[str, type(None)])
    app.add_domain(_Figures)
    app.add_node(_Drawn, html=(_write_drawn, None))
    app.add_directive("tokplay", _Directive)
    app.connect("env-updated", build.draw)
    app.connect("doctree-resolved", build.place)
    app.connect("build-finished", build.finish)
    return {
        "version": version("tokplay"),
        "env_version": 2,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
