"""The Decode tab: pasted ids as text, and where that text would be encoded otherwise."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tokplay_core.codec import Codec
from tokplay_core.encoding import IGNORED_LABEL
from tokplay_core.errors import TokplayError
from tokplay_core.pasted.ids import IdList, find_lists
from tokplay_core.pasted.text import marked_text, runs, without_strays
from tokplay_core.work import Work

_MOST_LISTED = 10
_LONG_RUN = 8
_AGREEMENT = 2
_LOOKAHEAD = 300
_SENTENCES = ("Hello, how are you today?", "Tokens go in, and text comes out.")

Stretch = tuple[int, int, int, int]
"""From and to in the pasted ids, then from and to in the re-encoded ones."""


def example(tokenizer: Codec, form: str) -> str:
    """Ids of this tokenizer, written in one of the forms that people have them in."""
    first, second = (tokenizer.encoding(text).ids.tolist() for text in _SENTENCES)
    if form == "tensor":
        return f"tensor([{first}], device='cuda:0')"
    if form == "rows":
        mask = [[1] * len(row) for row in (first, second)]
        return json.dumps({"input_ids": [first, second], "attention_mask": mask})
    if form == "labels":
        return f"array({[IGNORED_LABEL] * 4 + second[4:]}, dtype=int64)"
    ids = _encode(tokenizer, _SENTENCES[0])
    longest = max(ids, key=lambda number: len(tokenizer.id_to_token(number) or ""), default=None)
    cut = (_halves(tokenizer, number) if number == longest else [number] for number in ids)
    return " ".join(str(number) for numbers in cut for number in numbers)


def _halves(tokenizer: Codec, token_id: int) -> list[int]:
    """Two tokens that spell this one, if there are any."""
    piece, prefix = tokenizer.id_to_token(token_id) or "", tokenizer.vocabulary.continuation_prefix
    for at in range(len(piece) // 2, len(piece)):
        left, right = tokenizer.token_to_id(piece[:at]), tokenizer.token_to_id(prefix + piece[at:])
        if left is not None and right is not None:
            return [left, right]
    return [token_id]


def read(
    tokenizer: Codec,
    text: str,
    *,
    name: str | None = None,
    skip_special_tokens: bool = False,
    errors: str = "replace",
) -> Work[dict[str, Any]]:
    """The list under `name` if the text has one, or else the likeliest.

    A fault in that list comes as its "problem", beside the names of the lists to choose from.
    """
    lists = find_lists(text)
    chosen = next((each for each in lists if each.name == name), lists[0] if lists else IdList(""))
    pasted = [] if chosen.problem else chosen.rows
    rows, strays = without_strays(tokenizer, pasted)
    decoded = []
    for ids in rows:
        decoded.append(_read_row(tokenizer, ids, skip_special_tokens, errors))
        yield len(decoded) / len(rows)
    return {
        "name": chosen.name,
        "names": [each.name for each in lists],
        "problem": chosen.problem,
        "count": sum(map(len, pasted)),
        "labels": sum(row.count(IGNORED_LABEL) for row in pasted),
        "strays": strays[:_MOST_LISTED],
        "strayCount": len(strays),
        "highestId": tokenizer.vocabulary.id_limit - 1,
        "rows": decoded,
    }


def _read_row(tokenizer: Codec, ids: list[int], skip: bool, errors: str) -> dict[str, Any]:
    text = marked_text(tokenizer, ids, skip, errors)
    row: dict[str, Any] = {"ids": ids, "text": text, "differences": [], "refusal": None}
    if padding := _padding_in(ids):
        row |= {"padding": padding, "folded": _folded(tokenizer, text, padding)}
    for at, run in runs(ids):
        if run[0] == IGNORED_LABEL:
            continue
        try:
            # Special tokens stay in: skipping them would make every such row differ.
            again = _encode(tokenizer, tokenizer.decode(run, errors=errors))
        except TokplayError as error:
            return {**row, "differences": [], "refusal": str(error)}
        row["differences"] += [
            {"from": at + start, "to": at + end, "again": again[again_start:again_end]}
            for start, end, again_start, again_end in differences(run, again)
        ]
    return row


def _padding_in(ids: list[int]) -> list[int]:
    """The ids that come in long runs. Padding may be any token, where a model has none for it."""
    long = {number for number, run in groupby(ids) if len(list(run)) >= _LONG_RUN}
    return sorted(long - {IGNORED_LABEL})


def _folded(tokenizer: Codec, text: str, padding: list[int]) -> str:
    """The text with a mark for each long run of a special token, as for ignored labels."""
    for number in padding:
        if tokenizer.vocabulary.kind(number) in ("special", "unknown"):
            token = re.escape(tokenizer.id_to_token(number) or "")
            run = rf"({token})(?: ?{token}){{{_LONG_RUN - 1},}}+"
            text = re.sub(run, lambda found: f"[{found[1]} × {found[0].count(found[1])}]", text)
    return text


def _encode(tokenizer: Codec, text: str) -> list[int]:
    return tokenizer.encoding(text, add_special_tokens=False, special_tokens="allow").ids.tolist()


def differences(old: list[int], new: list[int]) -> Iterator[Stretch]:
    """The stretches to replace in `old` to get `new`. Linear, where difflib is quadratic."""
    if old == new:
        return
    at = new_at = 0
    while at < len(old) or new_at < len(new):
        if old[at : at + 1] == new[new_at : new_at + 1]:
            at, new_at = at + 1, new_at + 1
            continue
        lost, gained = _resync(old, new, at, new_at)
        yield at, at + lost, new_at, new_at + gained
        at, new_at = at + lost, new_at + gained


def _resync(old: list[int], new: list[int], at: int, new_at: int) -> tuple[int, int]:
    """How many ids to pass on each side until the two agree again, or have both ended."""
    seen_old: dict[tuple[int, ...], int] = {}
    seen_new: dict[tuple[int, ...], int] = {}
    for step in range(_LOOKAHEAD):
        ahead_old = tuple(old[at + step : at + step + _AGREEMENT])
        ahead_new = tuple(new[new_at + step : new_at + step + _AGREEMENT])
        seen_old.setdefault(ahead_old, step)
        seen_new.setdefault(ahead_new, step)
        for ahead in (ahead_old, ahead_new):
            if ahead in seen_old and ahead in seen_new:
                return seen_old[ahead], seen_new[ahead]
    return min(_LOOKAHEAD, len(old) - at), min(_LOOKAHEAD, len(new) - new_at)
