"""A corpus as plain texts, for whatever learns from it or tests a tokenizer on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.corpus import Corpus, Place, stream_inputs
from tokplay_core.datasets.rows import message_texts, read_row
from tokplay_core.errors import TokplayError

_BATCH_CHARACTERS = 200_000


class RowTexts(NamedTuple):
    place: Place
    """Its `file`, `row` and `line`."""
    texts: list[str]
    """One, or one for each message of a chat."""
    start: int = 0
    """For a passage of a long text file, how many characters stand before it."""


def read_texts(files: Sequence[BinaryIO], *, fields: Sequence[str] = ()) -> Iterator[RowTexts]:
    """Each row of open files that have a `name`, such as the page's."""
    return row_texts(Corpus(stream_inputs(files), Choices(tuple(fields), in_passages=True)))


def row_texts(corpus: Corpus) -> Iterator[RowTexts]:
    """A bad row is an error, and so is a corpus without any text."""
    has_text, start = False, 0
    for batch in corpus.batches(_BATCH_CHARACTERS):
        for part in batch:
            for at, record in enumerate(part.values):
                place = part.place(at)
                try:
                    row = read_row(part.form, record)
                except TokplayError as error:
                    raise TokplayError(f"{place}: {error}") from None
                texts = [row] if isinstance(row, str) else message_texts(row)
                has_text = has_text or any(map(str.strip, texts))
                start = start if part.form.format == "text" and place.row > 1 else 0
                yield RowTexts(place, texts, start)
                start += sum(map(len, texts))
    if not has_text:
        raise TokplayError(f"{corpus.describe_emptiness('holds no text')}. Give files with text.")
