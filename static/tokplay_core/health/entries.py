"""Entries that no text produces.

An entry that the model gives for its own string may still be out of reach: the normalizer changes
its text, or the pre-tokenizer cuts it. So each entry's text also goes through the whole pipeline,
alone and then between other characters, until the entry turns up.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

from tokplay_core.codec import Codec
from tokplay_core.health.findings import MOST_EXAMPLES, Example, Finding, counted, quote, spell_ids
from tokplay_core.health.probes import ids_or_none
from tokplay_core.work import Work

_ENTRIES_AT_ONCE = 2000
_FEW = 200
_SEPARATOR = "\u2028"  # A line break that no entry merges with.
# Neighbours that few entries merge with: they make an entry the middle or the end of a word.
_BEFORE = ("", "0", "q", "ж", "中", ".", "¤", "x ")
_AFTER = ("", "q", "ж", "¤", "0", "S", " x")
_FRAMES = [(before, after) for after in _AFTER for before in _BEFORE]
_RESERVED = re.compile(r"[<\[]\|?(unused|reserved|extra|placeholder).*[>\]]|madeupword\d+", re.I)


def find_missed(tokenizer: Codec) -> Work[dict[int, str]]:
    """The texts, by id, of the entries that never turned up."""
    limit = tokenizer.vocabulary.id_limit
    waiting: dict[int, str] = {}
    for first in range(0, limit, _ENTRIES_AT_ONCE):
        texts = dict(_texts(tokenizer, range(first, min(first + _ENTRIES_AT_ONCE, limit))))
        waiting |= _unseen(tokenizer, texts, _FRAMES[0], joined=True)
        yield 0.7 * first / limit
    # Joining is quickest, but hides entries where no stage cuts at the separator.
    sample = _sample(waiting, _FEW)
    joined = len(_unseen(tokenizer, sample, _FRAMES[0], joined=False)) > 0.9 * len(sample)
    for done, frame in enumerate(_FRAMES):
        # Where a defect puts many out of reach, a frame that frees none of a sample is skipped.
        sample = _sample(waiting, _ENTRIES_AT_ONCE if joined else _FEW)
        if sample != waiting and _unseen(tokenizer, sample, frame, joined=joined) == sample:
            continue
        entries, waiting = list(waiting.items()), {}
        for first in range(0, len(entries), _ENTRIES_AT_ONCE):
            some = dict(entries[first : first + _ENTRIES_AT_ONCE])
            waiting |= _unseen(tokenizer, some, frame, joined=joined and len(entries) > _FEW)
            yield 0.7 + 0.3 * done / len(_FRAMES)
    if len(waiting) > _ENTRIES_AT_ONCE:
        return waiting
    return _unseen(tokenizer, waiting, _FRAMES[0], joined=False)


def _sample(texts: dict[int, str], most: int) -> dict[int, str]:
    return dict(islice(texts.items(), 0, None, len(texts) // most + 1))


def _texts(tokenizer: Codec, ids: range) -> Iterator[tuple[int, str]]:
    vocabulary = tokenizer.vocabulary
    for token_id in filterfalse(vocabulary.is_added, ids):
        try:
            text = vocabulary.bytes_of(token_id).decode()
        except UnicodeDecodeError:
            continue
        # Trainers add every character of the alphabet in every position, needed or not.
        if len(text) > 1:
            yield token_id, text


def _unseen(
    tokenizer: Codec, texts: dict[int, str], frame: tuple[str, str], *, joined: bool
) -> dict[int, str]:
    framed = [text.join(frame) for text in texts.values()]
    ids = ids_or_none(tokenizer, _SEPARATOR.join(framed)) if joined else None
    if ids is None:
        ids = [token_id for text in framed for token_id in ids_or_none(tokenizer, text) or ()]
    return {token_id: texts[token_id] for token_id in sorted(texts.keys() - ids)}


def unreachable_entries(tokenizer: Codec, missed: Iterable[int]) -> Iterator[Finding]:
    vocabulary = tokenizer.vocabulary
    by_model = {it for it in tokenizer.unreachable_ids() if _is_ordinary(tokenizer, it)}
    by_stages = {it for it in set(missed) - by_model if _is_ordinary(tokenizer, it)}
    if not by_model and not by_stages:
        return
    causes, fixes = [], []

    def some(ids: set[int]) -> str:
        if by_model and by_stages:
            return f"{len(ids):,} of them"
        return "it" if len(ids) == 1 else "them"

    if by_model:
        causes.append(f"no chain of merges leads to {some(by_model)}")
        fixes.append("Add the merges that build them, or make them added tokens.")
    if by_stages:
        culprits = "the normalizer, the pre-tokenizer or an added token"
        fixes.append("Use the normalizer and pre-tokenizer that the vocabulary was trained with.")
        if tokenizer.export["model"]["type"] == "Unigram":
            culprits = f"a split with a better score, {culprits}"
            fixes.append("Raise the scores of entries that you added.")
        causes.append(f"{culprits} breaks {some(by_stages)} up")

    def smallest(ids: set[int]) -> list[int]:
        """Those that are whole characters first: only they can be typed."""
        ranked = sorted(
            (vocabulary.kind(it) == "byte", len(vocabulary.bytes_of(it)), it) for it in ids
        )
        return [it for *_, it in ranked[: MOST_EXAMPLES - 2 * bool(by_model and by_stages)]]

    total = counted(len(by_model) + len(by_stages), "entry", "entries")
    yield Finding(
        "unreachable-entries",
        "warning",
        f"No text produces {total}: {', and '.join(causes)}.",
        "Such an entry is never trained, and a model that emits one may behave erratically.",
        " ".join(fixes),
        [_example(tokenizer, it) for it in smallest(by_model) + smallest(by_stages)],
    )


def _is_ordinary(tokenizer: Codec, token_id: int) -> bool:
    """Not so are added tokens, the alphabet, and places that are kept free on purpose."""
    vocabulary = tokenizer.vocabulary
    token, data = vocabulary.token(token_id) or "", vocabulary.bytes_of(token_id)
    return not (
        vocabulary.is_added(token_id)
        or token_id == tokenizer.unknown_id
        or len(data) <= 1
        or token in tokenizer.settings.get("roles", {}).values()
        or _RESERVED.fullmatch(token)
    )


def _example(tokenizer: Codec, token_id: int) -> Example:
    entry = f"entry {token_id}, {quote(tokenizer.id_to_token(token_id) or '')}"
    if tokenizer.vocabulary.kind(token_id) == "byte":
        return {"result": f"{entry}, which holds part of a character"}
    text = tokenizer.vocabulary.bytes_of(token_id).decode()
    pieces = spell_ids(tokenizer, ids_or_none(tokenizer, text) or [])
    return {"text": text, "result": f"gives {pieces}, not {entry}"}
