"""Text that never reaches the model: it became the unknown token, or no token at all.

White space is never counted as lost, nor is dropped invisible formatting, nor a change such as
lower-casing. Offsets cannot show what was dropped, since BPE shifts the later ones over the gap. So
each distinct character is tried on its own.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize
from weakref import WeakKeyDictionary

from tokplay_core.codec import Codec
from tokplay_core.encoding import Encoding
from tokplay_core.errors import TokplayError

Span = tuple[int, int]

# Soft hyphens, joiners, direction marks, variation selectors, the byte order mark and tags.
_FORMATTING = re.compile(
    "[\xad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e0fff]"
)


class Lost(NamedTuple):
    """Counts of characters. One that is both counts as unknown."""

    unknown: int
    dropped: int


def encode_as_text(tokenizer: Codec, text: str) -> Encoding:
    """A corpus is text: nothing is put around it, and nothing in it is a special token."""
    return tokenizer.body(text, special_tokens="split")


def encode_each_as_text(tokenizer: Codec, texts: Sequence[str]) -> list[Encoding]:
    return tokenizer.body_each(texts, special_tokens="split")


def lost_characters(tokenizer: Codec, text: str, encoding: Encoding) -> Lost:
    unknown = " ".join(text[start:end] for start, end in unknown_spans(tokenizer, text, encoding))
    if dropped := _length(missing_spans(tokenizer, text)):
        dropped -= _length(missing_spans(tokenizer, unknown))
    return Lost(len("".join(unknown.split())), max(dropped, 0))


def _length(spans: Iterator[Span]) -> int:
    return sum(end - start for start, end in spans)


def missing_spans(tokenizer: Codec, text: str) -> Iterator[Span]:
    """The dropped characters that a reader would miss."""
    dropped = _FORMATTING.sub("", "".join(_dropped_among(tokenizer, text)))
    return _runs_of(set(dropped), tokenizer, text)


def drops_formatting(tokenizer: Codec, text: str) -> bool:
    return any(map(_FORMATTING.match, _dropped_among(tokenizer, text)))


def unknown_spans(tokenizer: Codec, text: str, encoding: Encoding) -> Iterator[Span]:
    """What the unknown tokens stand for, in order and without overlaps."""
    unknown_id = tokenizer.unknown_id
    if unknown_id is None:
        return
    spelt = tokenizer.vocabulary.token(unknown_id)
    index = position = 0
    for _ in range(encoding.ids.count(unknown_id)):
        index = encoding.ids.index(unknown_id, index) + 1
        start, end = max(encoding.starts[index - 1], position), encoding.ends[index - 1]
        if start < end and text[start:end] != spelt:
            yield start, end
            position = end


def dropped_spans(tokenizer: Codec, text: str) -> Iterator[Span]:
    """The runs of characters that give no token, or only some of their bytes."""
    return _runs_of(_dropped_among(tokenizer, text), tokenizer, text)


def _runs_of(dropped: set[str], tokenizer: Codec, text: str) -> Iterator[Span]:
    if not dropped:
        return
    for run in re.finditer(f"[{re.escape(''.join(sorted(dropped)))}]+", text):
        start, end = run.span()
        if start and _is_composed(tokenizer, text[start - 1 : start + 1]):
            start += 1
        if start < end:
            yield start, end


_KEPT_AND_DROPPED: WeakKeyDictionary[Codec, tuple[set[str], set[str]]] = WeakKeyDictionary()


def _dropped_among(tokenizer: Codec, text: str) -> set[str]:
    kept, dropped = _KEPT_AND_DROPPED.setdefault(tokenizer, (set(), set()))
    if kept.issuperset(text):
        return set()
    others = set(text) - kept
    for character in others - dropped:
        (dropped if _is_dropped(tokenizer, character) else kept).add(character)
    return others & dropped


def _is_dropped(tokenizer: Codec, character: str) -> bool:
    if character.isspace():
        return False
    try:
        # Some vocabularies spell a character differently at a word's start, middle and end.
        ids = encode_as_text(tokenizer, character * 3).ids
        return not b"".join(map(tokenizer.vocabulary.bytes_of, ids)).decode().strip()
    except UnicodeDecodeError:
        return True
    except TokplayError:  # A tokenizer that refuses what it cannot spell drops nothing.
        return False


def _is_composed(tokenizer: Codec, pair: str) -> bool:
    """Whether a mark that has no token of its own lives on in the letter before it, as in é."""
    letter = normalize("NFC", pair)
    if len(letter) > 1 or _dropped_among(tokenizer, letter):
        return False
    return encode_as_text(tokenizer, pair).ids != encode_as_text(tokenizer, pair[0]).ids
