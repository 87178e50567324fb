"""The texts on which two versions of a tokenizer are tried. The plainest come first."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, product
from typing import Any
from unicodedata import category

from tokplay_core.codec import Codec
from tokplay_core.health import probes
from tokplay_core.health.merges import Merge, MergeChanges, overlapping
from tokplay_core.pipeline.models.base import SPACE_MARKER

_ENTRIES_PER_LINE = 50
_CHARACTERS_PER_LINE = 128
_IDEOGRAPHS = range(0x3400, 0xD800, 16)  # With Hangul. They are many and alike, so a sample does.
_MOST_MERGES = 2000
_MOST_OVERLAPS = 50_000
# One of each kind of thing that a split pattern or a normalizer tells apart.
_KINDS = (*"aA1 \n\t\r./é\u0301ಕಿ中🙂", "'s", "'S", "the")
_RUNS = "a1 \n\t-中"
_AROUND_A_TOKEN = ("@", "a@b", "a @ b", "a  @  b", "a\n@\nb", "the@", "@re", "1@1", "@@", " @ ")
# A model may take a whole word as it is, and show its merges only inside a longer one.
_AROUND_AN_ENTRY = ("@", "@q", "q@", " @", "@ж", "ж@", "@¤", "¤@", "@0", "@@")
_FIRST_BYTES = (b"", b"\xd0", b"\xe4\xb8", b"\xe4", b"\xf0\x9f")


def everyday() -> list[str]:
    return ["Hello", "Hello world", *probes.WORDS, *probes.SPACING, " a", "a ", "a\n"]


def combinations() -> Iterator[str]:
    for length in (1, 2, 3):
        yield from map("".join, product(_KINDS, repeat=length))
    yield from (f"{unit * times}a" for unit in _RUNS for times in (*range(4, 40), 99, 100, 600))


def around_tokens(tokens: Iterable[str]) -> Iterator[str]:
    for token in tokens:
        yield from (frame.replace("@", token) for frame in _AROUND_A_TOKEN)
        yield token.swapcase()


def named_in(stages: Any) -> Iterator[str]:
    """The strings in a stage's patterns, which no general text is likely to hold."""
    if isinstance(stages, list):
        for stage in stages:
            yield from named_in(stage)
    elif isinstance(stages, dict):
        for pattern in stages.get("pattern", {}).values():
            literal = re.findall(r"[^\\|()\[\]?*+^$]+", pattern)
            yield from around_tokens([pattern, *literal])
        yield from named_in([it for it in stages.values() if isinstance(it, list | dict)])


def for_merges(tokenizer: Codec, changes: MergeChanges) -> Iterator[str]:
    """What each changed merge builds, and texts in which two that changed places compete."""

    def text_of(*tokens: str) -> str:
        ids = (it for it in map(tokenizer.token_to_id, tokens) if it is not None)
        return _completed(b"".join(map(tokenizer.vocabulary.bytes_of, ids)))

    changed: list[Merge] = [*changes.removed, *changes.added, *changes.reordered]
    yield from around_entries(text_of(*merge) for merge in changed[:_MOST_MERGES])
    for tokens in islice(overlapping(changes), _MOST_OVERLAPS):
        text = text_of(*tokens)
        for form in dict.fromkeys([text, text.replace(" ", SPACE_MARKER)]):
            yield from (form, f"q{form}q")


def around_entries(texts: Iterable[str]) -> Iterator[str]:
    return (frame.replace("@", text) for text in texts for frame in _AROUND_AN_ENTRY)


def entry_lines(tokenizer: Codec, *, every: int = 1) -> Iterator[str]:
    """The entries as lines of text: each alone, run together, and inside a word."""
    vocabulary = tokenizer.vocabulary
    ids = range(0, vocabulary.id_limit, every)
    for first in range(0, len(ids), _ENTRIES_PER_LINE):
        some = ids[first : first + _ENTRIES_PER_LINE]
        texts = [_completed(vocabulary.bytes_of(it)) for it in some]
        yield from (between.join(texts) for between in ("\n", "", "q\nq"))


def character_lines() -> Iterator[str]:
    """The characters up to the emoji, each inside a word and beside itself."""
    points = chain(range(_IDEOGRAPHS.start), _IDEOGRAPHS, range(_IDEOGRAPHS.stop, 0x20000))
    known = (it for it in map(chr, points) if category(it) not in ("Cn", "Co", "Cs"))
    while some := list(islice(known, _CHARACTERS_PER_LINE)):
        yield "".join(f"t{it}he {it}{it}." for it in some)


def _completed(data: bytes) -> str:
    """A text that holds these bytes, which may start or end inside a character."""
    for before in _FIRST_BYTES:
        for missing in range(4):
            with suppress(UnicodeDecodeError):
                return (before + data + b"\xa0" * missing).decode()
    return data.decode(errors="ignore")
