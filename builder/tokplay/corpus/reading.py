"""Opens paths as a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tokplay.corpus.columns import open_columns
from tokplay.corpus.paths import find_inputs
from tokplay.support.console import say, warn
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.corpus import Corpus
from tokplay_core.datasets.records import Question
from tokplay_core.datasets.texts import RowTexts, row_texts
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import plural

_LISTED_NOTES = 8
_FIXES = {
    "field": "Choose one with --field NAME (repeat it to join several), confirm a shape with "
    "--shape NAME, or count whole files with --as-text.",
    "shape": "Choose one with --shape NAME.",
    "header": "If it is a header, choose a column with --field NAME. If not, add --no-header. "
    "If this is no table, add --as-text.",
}


def read_texts(
    paths: Iterable[Path],
    *,
    fields: Sequence[str] = (),
    suffixes: Sequence[str] = (),
    as_text: bool = False,
    most_bytes: int | None = None,
) -> Iterator[RowTexts]:
    """Each row of files, folders and `-`, read as `tokplay count` reads them.

    A text file is one row, or if it is too long for that, a row for each passage. `suffixes` are
    the endings to take from a folder that is not a dataset's; by default, all. A caller that keeps
    all the text gives `most_bytes`, for each text file.
    """
    choices = Choices(tuple(fields), as_text=as_text, in_passages=True)
    inputs = find_inputs(paths, choices, suffixes)
    for file in inputs.files:
        if most_bytes and (file.size or 0) > most_bytes and not file.must_be_read:
            raise TokplayError(
                f"{file.name} is larger than the limit of {most_bytes / 1e6:.0f} MB. "
                "Give a sample of it."
            )
    corpus = Corpus(inputs, choices, open_columns)
    with naming_options():
        yield from row_texts(corpus)
    tell_notes(corpus.contents.all_notes(), corpus.contents.skipped_files)


@contextmanager
def naming_options(*, is_counting: bool = False) -> Iterator[None]:
    """Turn the core's questions into advice on what to type."""
    try:
        yield
    except Question as error:
        if is_counting:
            fix = _FIXES[error.about] if error.fields else "Count whole files with --as-text."
        else:
            fix = "Choose one with --field NAME." if error.fields else "Give a file with text."
        raise TokplayError(f"{error} {fix}") from None


def tell_notes(notes: Sequence[str], skipped_files: Sequence[str]) -> None:
    for note in notes[:_LISTED_NOTES]:
        warn(note)
    if more := notes[_LISTED_NOTES:]:
        warn(f"`tokplay count --json` lists {plural(len(more), 'more note')}.")
    if skipped_files:
        say("\n  ".join([f"Skipped {plural(len(skipped_files), 'binary file')}:", *skipped_files]))
