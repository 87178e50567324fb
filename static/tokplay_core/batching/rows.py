"""Texts and pairs as the rows of a batch, before padding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from tokplay_core.batching.truncation import Truncation, Windows, window_order
from tokplay_core.codec import Codec
from tokplay_core.encoding import Encoding
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_BATCH_CELLS


class Row(NamedTuple):
    encoding: Encoding
    sample: int
    """The index of the text or pair that it comes from."""
    window: int
    lost: int
    """How many tokens of the sample are in none of its rows."""


def encode_rows(
    tokenizer: Codec,
    samples: Sequence[Sequence[str]],
    truncation: Truncation | None,
    *,
    add_special_tokens: bool,
    details: bool,
    max_cells: int = MAX_BATCH_CELLS,
) -> Iterator[Row]:
    """A sample is one text or two."""
    pairs = bool(samples) and len(samples[0]) == 2
    special = tokenizer.added_count(pair=pairs) if add_special_tokens else 0
    overflows = truncation is not None and truncation.overflows
    order = tokenizer.text_order(add_special_tokens=add_special_tokens) if pairs else []
    cells = 0
    for sample, texts in enumerate(samples):
        bodies = [tokenizer.body(text, details=details) for text in texts]
        lengths = list(map(len, bodies))
        windows = (
            truncation.windows(lengths, special, sample)
            if truncation
            else [Windows(length, length) for length in lengths]
        )
        totals = [each.total if overflows else 1 for each in windows]
        kept = sum(each.size for each in windows)
        if overflows:
            cells += prod(totals) * (special + sum(each.size or each.length for each in windows))
            _check_cells(cells, max_cells)
        for window, chosen in enumerate(window_order(totals, outer=order[0] if order else 0)):
            encoding = tokenizer.join(
                [bodies[text].slice(*windows[text].span(n)) for text, n in enumerate(chosen)],
                add_special_tokens=add_special_tokens,
                details=details,
                overflowed=tuple(n > 0 for n in chosen),
            )
            yield Row(encoding, sample, window, 0 if overflows else sum(lengths) - kept)


def _check_cells(cells: int, max_cells: int) -> None:
    if cells > max_cells:
        raise TokplayError(
            f"The overflowing windows exceed the limit of {max_cells:,} ids for a batch. Use "
            'fewer texts or a smaller stride; for pairs, truncate "only_first" or "only_second".'
        )
