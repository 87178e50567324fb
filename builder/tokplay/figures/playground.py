"""The playground behind one set of docs: it draws their figures, then builds what they used."""

import contextlib
from pathlib import Path

from tokplay.config import CONFIG_NAME, Config, load_config
from tokplay.exporting import Exported, export_source
from tokplay.figures.drawing import Drawing, Subject, draw
from tokplay.figures.figure import Figure
from tokplay.site.build import build_site
from tokplay.site.pages import site_examples
from tokplay.sources import Source, resolve_sources
from tokplay.support.console import warn
from tokplay_core.errors import TokplayError

_FALLBACK_SOURCE = "gpt2"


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
        exports = [
            self._export(each) for each in (figure.tokenizer or self._default, *figure.others)
        ]
        ids = [exported.source.id for exported in exports]
        if len(set(ids)) < len(ids):
            raise TokplayError(
                f"A tokenizer is compared with itself: {', '.join(ids)}. Remove one."
            )
        return draw(figure, [_subject(exported) for exported in exports])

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


def _subject(exported: Exported) -> Subject:
    source = exported.source
    return Subject(source.id, source.name, exported.tokenizer(), exported.terms.notices)
