"""How a change of tokenizer changes the tokens of a corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from typing import TypedDict

from tokplay_core.codec import Codec
from tokplay_core.health.findings import readable
from tokplay_core.quality import ratio
from tokplay_core.quality.lost import encode_as_text, encode_each_as_text, lost_characters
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
    old_text: list[str]
    new_text: list[str]
    """The tokens as they are shown: readable, and with their ids if only those differ."""
    change: int
    """In tokens, over all its occurrences."""


class Usage(TypedDict):
    rows: int
    changed_rows: int
    """Those for which a model is given other ids, special tokens included."""
    old_tokens: int
    new_tokens: int
    old_lost_share: float
    new_lost_share: float
    words: list[WordChange]


def compare_usage(old: Codec, new: Codec, rows: Sequence[Sequence[str]]) -> Work[Usage]:
    """A row is one text, or those of a chat's messages."""
    tokens, lost, changed_rows = [0, 0], [0, 0], 0
    words: Counter[str] = Counter()
    for done, texts in enumerate(rows):
        changed_rows += any(old.encoding(it).ids != new.encoding(it).ids for it in texts)
        for text in texts:
            words.update(text.split())
            for side, tokenizer in enumerate((old, new)):
                encoding = encode_as_text(tokenizer, text)
                tokens[side] += len(encoding)
                lost[side] += sum(lost_characters(tokenizer, text, encoding))
        yield 0.5 * done / len(rows)

    common = [it for it, _ in words.most_common(_RANKED_WORDS) if len(it) <= _LONGEST_WORD]
    changes: dict[str, int] = {}
    for first in range(0, len(common), _WORDS_AT_ONCE):
        some = common[first : first + _WORDS_AT_ONCE]
        for word, before, after in zip(some, _ids(old, some), _ids(new, some), strict=True):
            if before != after:
                changes[word] = (len(after) - len(before)) * words[word]
        yield 0.5 + 0.5 * first / len(common)

    visible = sum(len(word) * times for word, times in words.items())
    listed = nlargest(_LISTED_WORDS, changes, key=lambda word: abs(changes[word]))
    return {
        "rows": len(rows),
        "changed_rows": changed_rows,
        "old_tokens": tokens[0],
        "new_tokens": tokens[1],
        "old_lost_share": ratio(lost[0], visible),
        "new_lost_share": ratio(lost[1], visible),
        "words": [_word_change(old, new, it, words[it], changes[it]) for it in listed],
    }


def _ids(tokenizer: Codec, words: list[str]) -> list[Sequence[int]]:
    lead, *led = encode_each_as_text(tokenizer, [_LEAD, *(f"{_LEAD} {word}" for word in words)])
    return [encoding.ids[len(lead) :] for encoding in led]


def _word_change(old: Codec, new: Codec, word: str, occurrences: int, change: int) -> WordChange:
    (before,), (after,) = _ids(old, [word]), _ids(new, [word])
    old_text, new_text = [readable(old, it) for it in before], [readable(new, it) for it in after]
    if old_text == new_text:
        new_text = [f"{text} #{it}" for text, it in zip(new_text, after, strict=True)]
        old_text = [f"{text} #{it}" for text, it in zip(old_text, before, strict=True)]
    return {
        "word": word,
        "occurrences": occurrences,
        "old": list(map(old.string_of, before)),
        "new": list(map(new.string_of, after)),
        "old_text": old_text,
        "new_text": new_text,
        "change": change,
    }
