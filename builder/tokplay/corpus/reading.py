"""Opens paths as a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tokplay.corpus.parquet import open_parquet
from tokplay.corpus.paths import find_inputs
from tokplay.support.console import say, warn
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.corpus import Contents, Corpus
from tokplay_core.datasets.layout import FieldNeeded
from tokplay_core.datasets.texts import RowTexts, row_texts
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import plural

_LISTED_NOTES = 5


def open_corpus(paths: Iterable[Path], choices: Choices, suffixes: Sequence[str] = ()) -> Corpus:
    return Corpus(find_inputs(paths, choices, suffixes), choices, open_parquet)


def read_texts(
    paths: Iterable[Path], *, fields: Sequence[str] = (), suffixes: Sequence[str] = ()
) -> Iterator[RowTexts]:
    """Each row of files, folders and `-`, read as `tokplay count` reads them.

    A text file is one row, or if it is too long for that, a row for each passage. `suffixes` are
    the endings to take from a folder that is not a dataset's; by default, all.
    """
    corpus = open_corpus(paths, Choices(tuple(fields), in_passages=True), suffixes)
    with naming_options():
        yield from row_texts(corpus)
    tell_notes(corpus.contents.notes, corpus.contents)


@contextmanager
def naming_options(otherwise: str = "") -> Iterator[None]:
    """Turn the core's questions into advice on what to type."""
    try:
        yield
    except FieldNeeded as error:
        fix = "Choose one with --field NAME." if error.fields else "Give a file with text in it."
        raise TokplayError(f"{error} {fix} {otherwise}".strip()) from None


def tell_notes(notes: Sequence[str], contents: Contents) -> None:
    for note in notes[:_LISTED_NOTES]:
        warn(note)
    if more := notes[_LISTED_NOTES:]:
        warn(f"`tokplay count --json` lists {plural(len(more), 'more note')}.")
    if skipped := contents.skipped_files:
        say("\n  ".join([f"Skipped {plural(len(skipped), 'binary file')}:", *skipped]))
