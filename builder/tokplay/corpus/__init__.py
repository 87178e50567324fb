"""Corpora on disk. The core reads them; this adds paths, Arrow, worker processes and outputs."""

from tokplay.corpus.paths import find_files
from tokplay.corpus.reading import read_texts
from tokplay_core.datasets.records import passages
from tokplay_core.datasets.texts import NoText, RowTexts

__all__ = ["NoText", "RowTexts", "find_files", "passages", "read_texts"]
