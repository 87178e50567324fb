"""The Batch tab: a text's lines as the grid of ids that a model is given."""

from __future__ import annotations

import re
from itertools import product
from typing import Any

from tokplay_core.batching.checks import check_count, choose_side
from tokplay_core.batching.padding import Padding, pad_rows, padding_for
from tokplay_core.batching.rows import encode_rows
from tokplay_core.batching.truncation import Truncation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.work import Work

MAX_CELLS_ON_SCREEN = 4_000_000
_END_PADS = "This tokenizer has no pad token, so its end token {} pads the rows."
_NO_PAD = "This tokenizer has neither a pad token nor an end token, so the rows are not padded."
_NO_LENGTH = "There is no maximum length, so the rows are padded to the longest one."
_NO_ROOM = "Nothing is truncated: the {} special tokens alone exceed the maximum length."


def grid(
    tokenizer: Codec,
    text: str,
    *,
    second: str = "",
    padding: bool | str = True,
    strategy: str | None = "longest_first",
    max_length: int | None = 256,
    windows: bool = False,
    stride: int = 0,
    padding_side: str | None = None,
    truncation_side: str | None = None,
    add_special_tokens: bool = True,
) -> Work[dict[str, Any]]:
    """With no `strategy` or no `max_length`, nothing is truncated."""
    samples = _samples(_lines(text), _lines(second))
    pairs = bool(samples) and len(samples[0]) == 2
    check_count("The maximum length", max_length or 0, 0)
    check_count("The stride", stride, 0)
    if strategy == "only_second" and samples and not pairs:
        raise TokplayError("There is no second text to truncate. Add one, or change the strategy.")
    cut = None
    if strategy and max_length is not None:
        side = choose_side(tokenizer.settings, "truncation_side", truncation_side)
        cut = Truncation(strategy, max_length, side, stride if windows else 0, windows)
    typed = _uses_type_ids(tokenizer)
    rows = []
    for row in encode_rows(
        tokenizer,
        samples,
        cut,
        add_special_tokens=add_special_tokens,
        details=pairs or typed,
        max_cells=MAX_CELLS_ON_SCREEN,
    ):
        rows.append(row)
        yield row.sample / len(samples)

    notes = []
    if cut and add_special_tokens and (added := tokenizer.added_count(pair=pairs)) > cut.max_length:
        notes.append(_NO_ROOM.format(added))
    if padding == "max_length" and max_length is None:
        padding = "longest"
        notes.append(_NO_LENGTH)
    side = choose_side(tokenizer.settings, "padding_side", padding_side)
    try:
        filling = padding_for(tokenizer, rows, padding, max_length or 0, side)
        if padding and tokenizer.pad_token()[1]:
            notes.append(_END_PADS.format(tokenizer.id_to_token(filling.token_id)))
    except TokplayError:
        filling, notes = Padding(), [_NO_PAD]

    batch = pad_rows(rows, filling, details=False, max_cells=MAX_CELLS_ON_SCREEN)
    if typed:
        batch["token_type_ids"] = filling.types(rows)
    if cut and windows:
        batch["overflow_to_sample_mapping"] = [row.sample for row in rows]
    return {
        "batch": batch,
        "sequences": [filling.fill(row.encoding.sequences.tolist(), -1) for row in rows if pairs],
        "length": max(map(len, batch["input_ids"]), default=0),
        "padding": sum(max(0, filling.width - len(row.encoding)) for row in rows),
        "lost": [row.lost for row in rows],
        "notes": notes,
        "modelMaxLength": tokenizer.settings.get("model_max_length"),
    }


def _lines(text: str) -> dict[int, str]:
    """Those that are not blank, by their numbers."""
    # Not `splitlines`, which also cuts at form feeds and at Unicode's separators.
    lines = re.split(r"\r\n?|\n", text)
    return {number: line for number, line in enumerate(lines, 1) if line.strip()}


def _samples(firsts: dict[int, str], seconds: dict[int, str]) -> list[tuple[str, ...]]:
    """Line n is paired with line n. A box with only a first line pairs it with all of the other."""
    if not seconds:
        return [(line,) for line in firsts.values()]
    if firsts and {1} in (firsts.keys(), seconds.keys()):
        return list(product(firsts.values(), seconds.values()))
    if alone := firsts.keys() ^ seconds.keys():
        number = min(alone)
        has, lacks = ("first", "second") if number in firsts else ("second", "first")
        raise TokplayError(
            f"Line {number:,} of the {has} box has no partner in the {lacks}. Give each line one, "
            "or leave only line 1 in a box to pair it with every line of the other."
        )
    return [(line, seconds[number]) for number, line in firsts.items()]


def _uses_type_ids(tokenizer: Codec) -> bool:
    """A bare file does not name its model's inputs. There, a typed special token is the sign."""
    if names := tokenizer.settings.get("model_input_names"):
        return "token_type_ids" in names
    return any(tokenizer.encoding("", text_pair="", details=True).types)
