"""A visitor's corpus as one text, for the tabs that study it."""

from collections.abc import Sequence
from typing import BinaryIO

from tokplay_core.datasets.records import Question
from tokplay_core.datasets.texts import read_texts
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.work import Work


def text_of(
    files: Sequence[BinaryIO],
    limit: int = MAX_TEXT_CHARACTERS,
    advice: str = "Open a part of it, or count it in the Dataset tab.",
) -> Work[str]:
    """The text of every row, each on a line of its own."""
    texts: list[str] = []
    size = -1
    try:
        for row in read_texts(files):
            texts += row.texts
            size += sum(len(text) + 1 for text in row.texts)
            if size > limit:
                raise TokplayError(
                    f"{row.place.file} has more text than the limit of {limit:,} characters. "
                    f"{advice}"
                )
            yield size / limit
    except Question as error:
        raise TokplayError(f"{error} The Dataset tab lets you choose.") from None
    return "\n".join(texts)
