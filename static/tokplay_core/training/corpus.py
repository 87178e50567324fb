"""Cuts texts into lines to learn from, and sets a part aside for measuring."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tokplay_core.errors import TokplayError

HELD_OUT_ONE_IN = 20
_BATCH_CHARACTERS = 20_000

# A long line is cut, at a space if it has one, so that a file of one line has a part to hold out.
_LINE = re.compile(r"[^\r\n]{1,1000}(?!\S)|[^\r\n]{1000}")


class Corpus(NamedTuple):
    training: list[str]
    held_out: list[str]


def split_corpus(texts: Iterable[str], *, keep_line_ends: bool = False) -> Corpus:
    training: list[str] = []
    held_out: list[str] = []
    for line in lines_of(texts, keep_line_ends=keep_line_ends):
        # Chosen by content, so that no line is on both sides, whatever the files' order.
        content = line.rpartition("\n")[2] or line
        is_held_out = zlib.crc32(content.encode()) % HELD_OUT_ONE_IN == 0
        (held_out if is_held_out else training).append(line)
    if not training and not held_out:
        raise TokplayError("There is no text in the corpus. Give some text to learn from.")
    return Corpus(training, held_out) if training else Corpus(held_out, [])


def lines_of(texts: Iterable[str], *, keep_line_ends: bool = False) -> Iterator[str]:
    """The lines that are not blank.

    With `keep_line_ends`, each begins with all the white space before it. GPT-2's pattern cuts
    there too, so it finds the same words in the lines as in the whole text.
    """
    for text in texts:
        done = 0
        for found in _LINE.finditer(text):
            if line := found[0].rstrip():
                end = found.start() + len(line)
                yield text[done:end] if keep_line_ends else line
                done = end
        if keep_line_ends and 0 < done < len(text):
            yield text[done:]


def within_limit(texts: Iterable[str], limit: int, advice: str) -> Iterator[str]:
    """Stops as soon as the texts pass `limit` characters."""
    size = 0
    for text in texts:
        size += len(text)
        if size > limit:
            raise TokplayError(f"The corpus is over the limit of {limit:,} characters. {advice}")
        yield text


def batches(texts: Sequence[str]) -> Iterator[tuple[Sequence[str], float]]:
    """A moment's work at a time, with the share of the texts that is done after it."""
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size >= _BATCH_CHARACTERS or end == len(texts):
            yield texts[start:end], end / len(texts)
            start, size = end, 0
