"""From what the user typed to the files of a tokenizer."""

from tokplay.sources.resolve import resolve_sources
from tokplay.sources.source import Source, SourceUnavailableError

__all__ = ["Source", "SourceUnavailableError", "resolve_sources"]
