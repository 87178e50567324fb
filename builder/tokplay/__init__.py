"""Build a static tokenizer playground, or use its tokenizers from Python."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tokplay_core.errors import TokplayError

if TYPE_CHECKING:
    from tokplay.tokenizer import Tokenizer

__all__ = ["TokplayError", "build", "load"]

_StrPath = str | os.PathLike[str]


def load(
    source: _StrPath | object, *, config: _StrPath | None = None, verify: bool = True
) -> "Tokenizer":
    """The tokenizer that a site would run for `source`, with the methods of `window.tokplay`.

    `source` is a name or a path, or a tokenizer of `tokenizers`, `transformers` or `tiktoken`,
    which is left as it is.
    """
    from tokplay.config import load_config
    from tokplay.exporting import export_live, export_source
    from tokplay.sources import resolve_sources

    if not isinstance(source, str | os.PathLike):
        return export_live(source, verify=verify)
    settings = load_config(Path(config) if config else None)
    (resolved,) = resolve_sources([_as_argument(source)], settings)
    return export_source(resolved, verify=verify).tokenizer()


def build(
    sources: _StrPath | Iterable[_StrPath] = (),
    output: _StrPath = "site",
    *,
    config: _StrPath | None = None,
    single_file: bool = False,
    refresh: bool = False,
    verify: bool = True,
) -> Path:
    """Do what `tokplay build` does, and return the site's folder."""
    from tokplay.config import load_config
    from tokplay.console import warn
    from tokplay.site.build import build_site
    from tokplay.sources import resolve_sources

    settings = load_config(Path(config) if config else None)
    named = [sources] if isinstance(sources, str | os.PathLike) else sources
    report = build_site(
        resolve_sources([_as_argument(source) for source in named], settings),
        settings,
        output=Path(output),
        single_file=single_file,
        refresh=refresh,
        verify=verify,
    )
    for name, reason in report.skipped.items():
        warn(f"{name} was skipped. {reason}")
    return Path(output)


def _as_argument(source: _StrPath) -> str:
    """A path object always means a path, even Path("./gpt2"), which prints as a catalog name."""
    return source if isinstance(source, str) else str(Path(source).absolute())
