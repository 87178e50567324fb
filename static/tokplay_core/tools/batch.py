"""The Batch tab: a text's lines as the grid of ids that a model is given."""

from __future__ import annotations

import re
from typing import Any

from tokplay_core.batching.rows import pad_rows
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline import Options
from tokplay_core.tokenizer import Tokenizer

MAX_CELLS_ON_SCREEN = 4_000_000
_END_PADS = "This tokenizer has no pad token, so its end token {} pads the rows."
_NO_PAD = "This tokenizer has neither a pad token nor an end token, so the rows are not padded."


def grid(
    tokenizer: Tokenizer,
    text: str,
    *,
    padding: bool | str = True,
    truncation: bool = True,
    max_length: int = 256,
    padding_side: str | None = None,
    truncation_side: str | None = None,
    add_special_tokens: bool = True,
) -> dict[str, Any]:
    # Not `splitlines`, which also cuts at form feeds and at Unicode's separators.
    lines = [line for line in re.split(r"\r\n?|\n", text) if line.strip()]
    rows = tokenizer.batch(
        lines,
        padding=False,
        truncation=truncation,
        max_length=max_length,
        truncation_side=truncation_side,
        add_special_tokens=add_special_tokens,
    )["input_ids"]
    # Only a row that fills the maximum length can have lost anything.
    lost = [
        len(tokenizer.pipeline.encode(line, Options(add_special_tokens))) - len(row)
        if truncation and len(row) == max_length
        else 0
        for line, row in zip(lines, rows, strict=True)
    ]

    width, pad_id, note = 0, 0, None
    longest = max(map(len, rows), default=0)
    if padding:
        try:
            pad_id, stands_in = tokenizer.pad_token()
            note = stands_in and _END_PADS.format(tokenizer.id_to_token(pad_id))
            width = max_length if padding == "max_length" else longest
        except TokplayError:
            note = _NO_PAD
    if width * len(rows) > MAX_CELLS_ON_SCREEN:
        raise TokplayError(
            f"{len(rows):,} rows of {width:,} ids exceed the {MAX_CELLS_ON_SCREEN:,} that this tab "
            "shows. Use fewer rows, a smaller maximum length, or no padding."
        )
    side = padding_side or tokenizer.settings.get("padding_side", "right")
    return {
        "batch": pad_rows(rows, width, pad_id, side),
        "length": max(longest, width) if rows else 0,
        "padding": sum(max(0, width - len(row)) for row in rows),
        "lost": lost,
        "note": note,
    }
