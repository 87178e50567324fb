"""Checks on the arguments of batches and chunks."""

from __future__ import annotations

import json
from collections.abc import Sequence

from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Settings


def check_count(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise TokplayError(f"{name} must be a whole number from {least}, not {value!r}.")


def check_choice(name: str, value: object, choices: Sequence[bool | str]) -> None:
    if value not in choices:
        *others, last = map(json.dumps, choices)
        raise TokplayError(f"{name} can be {', '.join(others)} or {last}, not {value!r}.")


def room_for_text(limit: int, special: int, *, least: int) -> int:
    if limit - special < least:
        raise TokplayError(
            f"The token limit is {limit}, and the special tokens around each text take {special}. "
            "Raise the token limit."
        )
    return limit - special


def choose_side(settings: Settings, setting: str, chosen: str | None) -> str:
    """The chosen `padding_side` or `truncation_side`, or else the tokenizer's own."""
    side = chosen or settings.get(setting, "right")
    check_choice(setting, side, ("left", "right"))
    return str(side)


def pair_up(texts: Sequence[str], text_pairs: Sequence[str] | None) -> list[tuple[str, ...]]:
    """Each row's one or two texts."""
    if not isinstance(texts, list | tuple):
        raise TokplayError('A batch must be a list of texts, such as ["one", "two"].')
    if text_pairs is None:
        return [(text,) for text in texts]
    if not isinstance(text_pairs, list | tuple):
        raise TokplayError("text_pairs must be a list, with a second text for each of texts.")
    if len(text_pairs) != len(texts):
        raise TokplayError(
            f"texts has a length of {len(texts):,}, and text_pairs of {len(text_pairs):,}. "
            "Give one second text for each first text."
        )
    return list(zip(texts, text_pairs, strict=True))
