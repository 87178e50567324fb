"""A corpus as plain texts, for whatever learns from it or tests a tokenizer on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.corpus import Corpus, Place
from tokplay_core.datasets.examples import texts_of
from tokplay_core.datasets.inputs import stream_inputs
from tokplay_core.errors import TokplayError

_BATCH_CHARACTERS = 200_000


class RowTexts(NamedTuple):
    place: Place
    """Its `file`, `row` and `line`."""
    texts: list[str]
    """One, or one for each message of a chat."""
    start: int = 0
    """For a passage of a long text file, how many characters stand before it."""
    is_record: bool = False
    """Whether it is a row of a dataset, and not a text file or a passage of one."""


class NoText(TokplayError):
    """The input could be read, and is empty or blank."""


def read_texts(files: Sequence[BinaryIO], *, fields: Sequence[str] = ()) -> Iterator[RowTexts]:
    """Each row of open files that have a `name`, such as the page's."""
    return row_texts(Corpus(stream_inputs(files), Choices(tuple(fields), in_passages=True)))


def row_texts(corpus: Corpus) -> Iterator[RowTexts]:
    """A bad row is an error, and so is a corpus without any text."""
    has_text, start, rows = False, 0, 0
    for batch in corpus.batches(_BATCH_CHARACTERS):
        for part in batch:
            examples, coverage = part.examples()
            corpus.contents.cover(part, coverage)
            rows += len(examples)
            for at, example in enumerate(examples):
                place = part.place(at)
                if isinstance(example, TokplayError):
                    raise TokplayError(f"{place}: {example}")
                texts = texts_of(example)
                has_text = has_text or any(map(str.strip, texts))
                start = start if part.format == "text" and place.row > 1 else 0
                yield RowTexts(place, texts, start, is_record=part.format != "text")
                start += sum(map(len, texts))
    if not has_text:
        kind = TokplayError if corpus.contents.skipped_files else NoText
        raise kind(f"{corpus.describe_emptiness('holds no text')}. Give files with text.")
    corpus.check(rows)
