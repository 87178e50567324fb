"""Rows as the padded lists that transformers returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, NotRequired, TypedDict, TypeVar

from tokplay_core.batching.rows import Row
from tokplay_core.codec import Codec
from tokplay_core.encoding import with_none
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_BATCH_CELLS

_Cell = TypeVar("_Cell")


class Batch(TypedDict):
    input_ids: list[list[int]]
    attention_mask: list[list[int]]
    token_type_ids: NotRequired[list[list[int]]]
    offset_mapping: NotRequired[list[list[tuple[int, int]]]]
    word_ids: NotRequired[list[list[int | None]]]
    overflow_to_sample_mapping: NotRequired[list[int]]


class Padding(NamedTuple):
    width: int = 0
    side: str = "right"
    token_id: int = 0
    type_id: int = 0

    def fill(self, cells: list[_Cell], filler: _Cell) -> list[_Cell]:
        filling = [filler] * (self.width - len(cells))
        return cells + filling if self.side == "right" else filling + cells

    def types(self, rows: Sequence[Row]) -> list[list[int]]:
        return [self.fill(row.encoding.types.tolist(), self.type_id) for row in rows]


def padding_for(
    tokenizer: Codec, rows: Sequence[Row], to: bool | str, max_length: int, side: str
) -> Padding:
    if not to:
        return Padding()
    # The library measures only the first window of each text.
    longest = max((len(row.encoding) for row in rows if not row.window), default=0)
    width = max_length if to == "max_length" else longest
    return Padding(width, side, tokenizer.pad_token()[0], tokenizer.settings.get("pad_type_id", 0))


def pad_rows(
    rows: Sequence[Row], padding: Padding, *, details: bool, max_cells: int = MAX_BATCH_CELLS
) -> Batch:
    if padding.width * len(rows) > max_cells:
        raise TokplayError(
            f"{len(rows):,} rows of {padding.width:,} ids exceed the limit of {max_cells:,} for a "
            "batch. Use fewer rows, a smaller maximum length, or no padding."
        )
    fill, encodings = padding.fill, [row.encoding for row in rows]
    batch: Batch = {
        "input_ids": [fill(each.ids.tolist(), padding.token_id) for each in encodings],
        "attention_mask": [fill([1] * len(each), 0) for each in encodings],
    }
    if details:
        batch["token_type_ids"] = padding.types(rows)
        batch["offset_mapping"] = [
            fill(list(zip(each.starts, each.ends, strict=True)), (0, 0)) for each in encodings
        ]
        batch["word_ids"] = [fill(with_none(each.words), None) for each in encodings]
    return batch
