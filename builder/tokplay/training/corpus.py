"""A corpus on disk as texts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tokplay.corpus import read_texts
from tokplay.support.assets import asset_dir
from tokplay.support.console import step
from tokplay_core.training.corpus import within_limit
from tokplay_core.unicode.text import accept_text

MAX_ADAPTING_CHARACTERS = 50_000_000
TOO_SMALL_TO_MEASURE = "The corpus is too small for a held-out part, so nothing was measured."
_MAX_FILE_BYTES = 500_000_000
_TEXT_SUFFIXES = (".txt", ".md")


def corpus_texts(paths: Sequence[Path], fields: Sequence[str]) -> Iterator[str]:
    for row in read_texts(
        paths, fields=fields, suffixes=_TEXT_SUFFIXES, most_bytes=_MAX_FILE_BYTES
    ):
        yield from map(accept_text, row.texts)


def read_for_adapting(paths: Sequence[Path], fields: Sequence[str]) -> list[str]:
    with step("Reading the corpus"):
        texts = corpus_texts(paths, fields)
        return list(within_limit(texts, MAX_ADAPTING_CHARACTERS, "Give a sample of it."))


def english_lines() -> list[str]:
    """Some 650 words of everyday English, to show what a change does outside the corpus."""
    return (asset_dir("data") / "english.txt").read_text("utf-8").splitlines()
