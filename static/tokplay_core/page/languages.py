"""The Languages tab: what a text costs, and which of its words cost the most."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from heapq import nlargest

from tokplay_core.codec import Codec
from tokplay_core.quality import Quality
from tokplay_core.quality.cost import cost
from tokplay_core.regex import class_pattern, word_characters
from tokplay_core.unicode.text import accept_text
from tokplay_core.work import Work

__all__ = ["cost", "report"]

_LISTED_WORDS = 12
_LONGEST_SHOWN = 60


def report(tokenizer: Codec, text: str) -> Work[dict[str, object]]:
    """The quality, with the words that take the most tokens at once, and the most in all."""
    text = accept_text(text)
    quality = Quality()
    columns = quality.add(tokenizer, text)
    times: dict[str, int] = {}
    totals: dict[str, int] = {}
    dearest: dict[str, int] = {}
    for stretch in re.finditer(r"(?s).{1,20000}\S*", text):
        yield stretch.start() / len(text)
        for start, end in _words(stretch):
            word = text[start:end]
            first = bisect_right(columns.ends, start)
            # The space before a word is part of its cost, even as a token of its own.
            if first and columns.starts[first - 1] == start - 1 and text[start - 1] == " ":
                first -= 1
            tokens = bisect_left(columns.starts, end) - first
            times[word] = times.get(word, 0) + 1
            totals[word] = totals.get(word, 0) + tokens
            dearest[word] = max(dearest.get(word, 0), tokens)

    def describe(word: str) -> dict[str, object]:
        return {
            "word": word if len(word) <= _LONGEST_SHOWN else f"{word[:_LONGEST_SHOWN]}…",
            "tokens": dearest[word],
            "times": times[word],
            "total": totals[word],
        }

    by_each = nlargest(_LISTED_WORDS, dearest, key=dearest.__getitem__)
    by_total = nlargest(_LISTED_WORDS, totals, key=totals.__getitem__)
    return {
        "tokens": quality.tokens,
        "characters": quality.characters,
        "words": quality.words,
        "figures": quality.figures(tokenizer),
        "costliest": {"each": list(map(describe, by_each)), "total": list(map(describe, by_total))},
    }


def _words(stretch: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Runs of letters, marks and digits, so that a word is one entry whatever follows it."""
    base = stretch.start()
    for start, end in class_pattern(word_characters(), runs=True).spans(stretch[0]):
        yield base + start, base + end
