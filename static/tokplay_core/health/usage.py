"""How a change of tokenizer changes the tokens of a corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from typing import TypedDict

from tokplay_core.codec import Codec
from tokplay_core.quality import ratio
from tokplay_core.quality.lost import encode_as_text, lost_characters
from tokplay_core.work import Work

_LISTED_WORDS = 10
_RANKED_WORDS = 50_000
_WORDS_AT_ONCE = 2000
_LONGEST_WORD = 100
# A word is counted as it stands in a sentence: after another word and a space.
_LEAD = "a"


class WordChange(TypedDict):
    word: str
    occurrences: int
    old: list[str]
    new: list[str]
    change: int
    """In tokens, over all its occurrences."""


class Usage(TypedDict):
    old_tokens: int
    new_tokens: int
    old_lost_share: float
    new_lost_share: float
    words: list[WordChange]


def compare_usage(old: Codec, new: Codec, passages: Sequence[str]) -> Work[Usage]:
    tokens, lost = [0, 0], [0, 0]
    words: Counter[str] = Counter()
    for done, passage in enumerate(passages):
        words.update(passage.split())
        for side, tokenizer in enumerate((old, new)):
            encoding = encode_as_text(tokenizer, passage)
            tokens[side] += len(encoding)
            lost[side] += sum(lost_characters(tokenizer, passage, encoding))
        yield 0.5 * done / len(passages)

    common = [it for it, _ in words.most_common(_RANKED_WORDS) if len(it) <= _LONGEST_WORD]
    changes: dict[str, int] = {}
    for first in range(0, len(common), _WORDS_AT_ONCE):
        some = common[first : first + _WORDS_AT_ONCE]
        for word, before, after in zip(some, _counts(old, some), _counts(new, some), strict=True):
            if before != after:
                changes[word] = (after - before) * words[word]
        yield 0.5 + 0.5 * first / len(common)

    visible = sum(len(word) * times for word, times in words.items())
    return {
        "old_tokens": tokens[0],
        "new_tokens": tokens[1],
        "old_lost_share": ratio(lost[0], visible),
        "new_lost_share": ratio(lost[1], visible),
        "words": [
            {
                "word": word,
                "occurrences": words[word],
                "old": _pieces(old, word),
                "new": _pieces(new, word),
                "change": changes[word],
            }
            for word in nlargest(_LISTED_WORDS, changes, key=lambda word: abs(changes[word]))
        ],
    }


def _counts(tokenizer: Codec, words: list[str]) -> list[int]:
    texts = [_LEAD, *(f"{_LEAD} {word}" for word in words)]
    lead, *counts = tokenizer.count_each(texts, add_special_tokens=False, special_tokens="split")
    return [count - lead for count in counts]


def _pieces(tokenizer: Codec, word: str) -> list[str]:
    pieces = tokenizer.spell(encode_as_text(tokenizer, f"{_LEAD} {word}"))
    return pieces[len(encode_as_text(tokenizer, _LEAD)) :]
