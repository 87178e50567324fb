"""Entries that no text produces.

An entry that the model gives for its own string may still be out of reach: the normalizer changes
its text, or the pre-tokenizer cuts it. So each entry's text also goes through the whole pipeline,
alone and then between other characters, until the entry turns up.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import chain, filterfalse, islice, zip_longest

from tokplay_core.codec import Codec
from tokplay_core.health.findings import Example, Finding, spell_ids
from tokplay_core.health.probes import ids_or_none
from tokplay_core.pipeline import Options
from tokplay_core.spelling import plural
from tokplay_core.work import Work

_ENTRIES_AT_ONCE = 2000
_FEW = 200
_MOST_EXAMPLES = 1000
_SEPARATOR = "\u2028"  # A line break that no entry merges with.
# Neighbours that few entries merge with: they make an entry the middle or the end of a word.
_BEFORE = ("", "0", "q", "ж", "中", ".", "¤", "x ")
_AFTER = ("", "q", "ж", "¤", "0", "S", " x")
_FRAMES = [(before, after) for after in _AFTER for before in _BEFORE]
_RESERVED = re.compile(r"[<\[]\|?(unused|reserved|extra|placeholder).*[>\]]|madeupword\d+", re.I)
_ADD_MERGES = "Add the merges that build them, or make them added tokens."
_MATCH_WHOLE_WORDS = "Add such tokens as AddedToken(..., single_word=True)."
_SAME_STAGES = "Use the normalizer and pre-tokenizer that the vocabulary was trained with."
_BY_STAGES = (  # The cause and the fix; then those for a Unigram model.
    ("the normalizer or the pre-tokenizer breaks {} up", _SAME_STAGES),
    (
        "a split with a better score, the normalizer or the pre-tokenizer breaks {} up",
        f"{_SAME_STAGES} Raise the scores of entries that you added.",
    ),
)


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


def unreachable_entries(tokenizer: Codec, missed: Mapping[int, str]) -> Iterator[Finding]:
    vocabulary = tokenizer.vocabulary
    by_model = {it for it in tokenizer.unreachable_ids() if _is_ordinary(tokenizer, it)}
    others = {it for it in missed.keys() - by_model if _is_ordinary(tokenizer, it)}
    by_tokens = {it for it in others if _holds_added_token(tokenizer, missed[it])}
    groups = [
        (by_model, "no chain of merges leads to {}", _ADD_MERGES),
        (by_tokens, "an added token is matched inside {}", _MATCH_WHOLE_WORDS),
        (others - by_tokens, *_BY_STAGES[tokenizer.export["model"]["type"] == "Unigram"]),
    ]
    groups = [group for group in groups if group[0]]
    if not groups:
        return

    def some(ids: set[int]) -> str:
        if len(groups) > 1:
            return f"{len(ids):,} of them"
        return "it" if len(ids) == 1 else "them"

    def smallest(ids: set[int]) -> list[int]:
        """Those that are whole characters first: only they can be typed."""
        return sorted(
            ids, key=lambda it: (vocabulary.kind(it) == "byte", len(vocabulary.bytes_of(it)), it)
        )

    causes = ", and ".join(cause.format(some(ids)) for ids, cause, _ in groups)
    in_turns = chain.from_iterable(zip_longest(*(smallest(ids) for ids, _, _ in groups)))
    listed = islice((it for it in in_turns if it is not None), _MOST_EXAMPLES)
    yield Finding(
        "unreachable-entries",
        "warning",
        f"No text produces {plural(len(by_model | others), 'entry', 'entries')}: {causes}.",
        "Such an entry is never trained, and a model that emits one may behave erratically.",
        " ".join(fix for _, _, fix in groups),
        [_example(tokenizer, it) for it in listed],
    )


def _holds_added_token(tokenizer: Codec, text: str) -> bool:
    segments = tokenizer.pipeline.segments(text, Options(special_tokens="split"))
    return any(segment.token is not None for segment in segments)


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
    entry = f"entry {token_id}, {spell_ids(tokenizer, [token_id])}"
    if tokenizer.vocabulary.kind(token_id) == "byte":
        return {"result": f"{entry}, which holds part of a character"}
    text = tokenizer.vocabulary.bytes_of(token_id).decode()
    pieces = spell_ids(tokenizer, ids_or_none(tokenizer, text) or [])
    return {"text": text, "result": f"gives {pieces}, not {entry}"}
