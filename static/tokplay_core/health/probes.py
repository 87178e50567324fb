"""The texts that every tokenizer is tried on. Each shows one kind of loss, and is short."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any
from unicodedata import category

from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.quality.lost import encode_as_text

_LONGEST_WORD = 200

WORDS = """
    the other there another information international something nothing everything interesting
    category education question country between because without understand government computer
    language learning models tokens users assistants systems startled ended padding masked unknown
    hello world Hello WORLD don't a,b a. (a) 1234567 3.14 a_b
    café cafe\u0301 Straße ﬁ ² ½ Ａ … “a” – € привет αβγ שלום مرحبا می\u200cروم नमस्ते ಕನ್ನಡ
    ಕ್\u200dಷ தமிழ் ไทย 中文 かな 한글 🙂 👩\u200d🔬
""".split()  # noqa: SIM905
SPACING = ["a b", "a  b", "a\tb", "a\nb", "a\n\nb", "a\r\nb", "a .", "a\u00a0b"]


def texts(tokenizer: Codec) -> list[str]:
    replaced = [f"a{old}b" for old in _replaced_strings(tokenizer.export["normalizer"])]
    return [*WORDS, *SPACING, *replaced, *_characters()]


def _characters() -> Iterator[str]:
    """Latin-1, and a character for each further first byte of UTF-8 up to the emoji."""
    points = [*range(0x21, 0x100), *range(0x21), *range(0x110, 0x800, 0x40)]
    for character in map(chr, [*points, 0x905, *range(0x1210, 0x10000, 0x1000)]):
        if not character.isspace() and category(character) not in ("Cn", "Co", "Cs"):
            yield character


def _replaced_strings(normalizer: dict[str, Any] | None) -> Iterator[str]:
    if normalizer and (old := normalizer.get("pattern", {}).get("String")):
        yield old
    for inner in (normalizer or {}).get("normalizers", ()):
        yield from _replaced_strings(inner)


def corpus_words(corpus: Iterable[str]) -> list[str]:
    """Its distinct words, and its kinds of spacing between two letters."""
    words: dict[str, None] = {}
    for passage in corpus:
        words.update(dict.fromkeys(re.findall(rf"\S{{1,{_LONGEST_WORD}}}", passage)))
        words.update(dict.fromkeys(f"a{gap[:8]}b" for gap in re.findall(r"\s\s+|[^\S ]", passage)))
    return list(words)


def ids_or_none(tokenizer: Codec, text: str) -> list[int] | None:
    """The ids of a plain text, or None if the tokenizer refuses it."""
    try:
        return encode_as_text(tokenizer, text).ids.tolist()
    except TokplayError:
        return None
