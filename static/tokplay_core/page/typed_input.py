"""What is typed into Tokenize's two boxes, as arguments for `encode`."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from tokplay_core.errors import TokplayError

_LIST_START = re.compile(r"""\s*\[\s*["']""")
_NOT_A_LIST = (
    'The list of words cannot be read. Write it like ["New York", "is", "big"], or leave out the '
    "brackets and quotes and put spaces between the words."
)


class TypedText(NamedTuple):
    shown: str
    """What the tokens are drawn over."""
    words: list[str] | None = None
    word_starts: list[int] | None = None

    def origin_of(self, word: int) -> int:
        """The offsets in a split word count from the start of that word."""
        return self.word_starts[word] if self.word_starts else 0


class TypedInput:
    """An empty second box means no second text."""

    def __init__(self, text: str, text_pair: str, is_split_into_words: bool) -> None:
        read = _read_words if is_split_into_words else TypedText
        self.texts = [read(each) for each in [text, *filter(None, [text_pair])]]
        values = [each.shown if each.words is None else each.words for each in self.texts]
        self.arguments: dict[str, Any] = dict(zip(("text", "text_pair"), values, strict=False))
        self.arguments["is_split_into_words"] = is_split_into_words


def _read_words(typed: str) -> TypedText:
    """Words with white space between them, or a list as JSON or Python prints it."""
    if not _LIST_START.match(typed):
        found = list(re.finditer(r"\S+", typed))
        return TypedText(typed, [word[0] for word in found], [word.start() for word in found])
    words = _read_list(typed.strip())
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return TypedText(" ".join(words), words, list(starts))


def _read_list(typed: str) -> list[str]:
    from ast import literal_eval  # Slow to import, and few visitors need it.

    for parse in (json.loads, literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            words = parse(typed)
            if isinstance(words, list) and all(isinstance(word, str) for word in words):
                return words
    raise TokplayError(_NOT_A_LIST)
