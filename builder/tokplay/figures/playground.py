"""The playground behind one set of docs: it draws their figures, then builds what they used."""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path

from tokplay.config import CONFIG_NAME, Config, load_config
from tokplay.console import warn
from tokplay.exporting import Exported, export_source
from tokplay.figures.figure import Figure
from tokplay.site.build import build_site
from tokplay.site.pages import site_examples
from tokplay.site.prerender import Prerendered
from tokplay.site.templating import environment
from tokplay.sources import Source, resolve_sources
from tokplay_core.errors import TokplayError

_FALLBACK_SOURCE = "gpt2"
_PIECES_IN_MESSAGE = 12


@dataclass(frozen=True)
class Drawing:
    """A figure with its tokens."""

    figure: Figure
    source: Source
    tokens: Prerendered

    def html(self, site_url: str, *, script: bool) -> str:
        """`site_url` ends in "/". One figure on each page must bring the `script`."""
        figure, tokens = self.figure, self.tokens
        options = {"addSpecialTokens": figure.add_special_tokens}
        data = {**tokens.data, "name": self.source.name, "options": options}
        attributes = {
            "tokenizer": self.source.id,
            "view": figure.view,
            "readonly": "" if figure.readonly else None,
            "add-special-tokens": None if figure.add_special_tokens else "false",
            "data-tokens": json.dumps(data, separators=(",", ":")),
        }
        views = {"both": ["pieces", "ids"], "hide": []}.get(figure.view, [figure.view])
        macros = environment().get_template("figure.html").module
        html = macros.figure(  # type: ignore[attr-defined]
            attributes,
            site_url,
            script,
            name=self.source.name,
            text=figure.text,
            count=len(tokens.ids),
            view=figure.view,
            readonly=figure.readonly,
            panes=[*map(tokens.spans, views), [], []],
        )
        return str(html)

    def plain_text(self) -> str:
        """Ids, not pieces: a PDF's fonts may lack the marks that a vocabulary spells with."""
        ids = " ".join(map(str, self.tokens.ids))
        return f"{self.figure.text}\n\n{self.source.name}, {_tokens(len(self.tokens.ids))}: {ids}"


class Playground:
    """Paths, and the config unless one is named, are looked for in `folder`."""

    def __init__(self, folder: Path, config: str | None = None) -> None:
        self._folder = folder
        path = folder / (config or CONFIG_NAME)
        self._config = load_config(path) if config or path.exists() else Config()
        configured = resolve_sources([], self._config) if self._config.tokenizer else []
        self._sources = {source.id.casefold(): source for source in configured}
        self._configured = configured
        self._default = self._config.default or next(
            (source.id for source in configured), _FALLBACK_SOURCE
        )
        self._exports: dict[str, Exported | TokplayError] = {}

    @property
    def ids(self) -> list[str]:
        """The config's tokenizers, and those that figures have used so far."""
        return [source.id for source in self._sources.values()]

    @property
    def inputs(self) -> list[Path]:
        """The author's files that the figures depend on."""
        paths = [path for source in self._sources.values() for path in source.local_paths]
        return [path for path in [self._config.path, *paths] if path and path.exists()]

    def draw(self, figure: Figure) -> Drawing:
        exported = self._export(figure.tokenizer or self._default)
        source, tokenizer = exported.source, exported.tokenizer()
        tokens = Prerendered(
            source.id, tokenizer, figure.text, add_special_tokens=figure.add_special_tokens
        )
        count = len(tokens.ids)
        if figure.count not in (None, count):
            pieces = [repr(tokenizer.id_to_token(n)) for n in tokens.ids[:_PIECES_IN_MESSAGE]]
            raise TokplayError(
                f"count is {figure.count}, but {source.id} cuts this text into {_tokens(count)}: "
                f"[{', '.join(pieces)}{', ...' if count > len(pieces) else ''}]. "
                f"Set count to {count}, and check what the page says about it."
            )
        return Drawing(figure, source, tokens)

    def build(self, output: Path) -> None:
        if self._sources:
            # Sorted, so that the site does not depend on the order in which pages were read.
            used = [
                each for _, each in sorted(self._sources.items()) if each not in self._configured
            ]
            report = build_site([*self._configured, *used], self._config, output=output)
            for name, reason in report.skipped.items():
                warn(f"{name} was skipped. {reason}")

    def _export(self, argument: str) -> Exported:
        if argument not in self._exports:
            try:
                self._exports[argument] = self._add(argument)
            except TokplayError as error:
                # Kept, so that a hub that is down is waited for once and not for each figure.
                self._exports[argument] = error
        result = self._exports[argument]
        if isinstance(result, TokplayError):
            raise result
        return result

    def _add(self, argument: str) -> Exported:
        with contextlib.chdir(self._folder):
            (source,) = resolve_sources([argument], self._config)
        other = self._sources.get(source.id.casefold(), source)
        if _identity(other) != _identity(source):
            raise TokplayError(
                f'Both {other.options.source} and {argument} have the id "{source.id}". '
                f"Give this one another, by naming its tokenizer other-id={argument}."
            )
        # With the texts that the site's build proves, that build finds the proof in the cache.
        texts = [example["text"] for example in site_examples(self._config)]
        exported = export_source(source, texts=texts)
        self._sources.setdefault(source.id.casefold(), source)
        return exported


def _identity(source: Source) -> object:
    """Equal for two spellings of one tokenizer, such as gpt2 and its hub id."""
    options = source.options.model_dump(exclude={"source", "id", "name", "optional", "revision"})
    return source.id, source.location, options


def _tokens(count: int) -> str:
    return f"{count} token{'' if count == 1 else 's'}"
