"""Several texts as one grid of ids, truncated and padded as transformers does it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_BATCH_CELLS
from tokplay_core.pipeline import Options, Pipeline


class Batch(TypedDict):
    input_ids: list[list[int]]
    attention_mask: list[list[int]]


def check_arguments(
    texts: object, padding: object, truncation: object, max_length: object, *sides: object
) -> None:
    if not isinstance(texts, list | tuple):
        raise TokplayError('A batch must be a list of texts, such as ["one", "two"].')
    if padding not in (True, False, "longest", "max_length"):
        raise TokplayError(
            f'padding can be true, false, "longest" or "max_length", not {padding!r}.'
        )
    if truncation not in (True, False):
        raise TokplayError(f"truncation can be true or false, not {truncation!r}.")
    if type(max_length) is not int or max_length < 0:
        raise TokplayError(f"The maximum length must be a whole number from 0, not {max_length!r}.")
    for side in sides:
        if side not in ("left", "right"):
            raise TokplayError(f'A side can be "left" or "right", not {side!r}.')


def encode_row(
    pipeline: Pipeline, text: str, options: Options, max_length: int | None, side: str
) -> list[int]:
    body = pipeline.encode_body(text, options)
    if max_length is not None:
        room = max_length - pipeline.post_processor.added_count * options.add_special_tokens
        # Where even the template does not fit, the library truncates nothing.
        if 0 <= room < len(body):
            first = 0 if side == "right" else len(body) - room
            body = body.slice(first, first + room)
    return pipeline.post_process(body, options.add_special_tokens).ids.tolist()


def pad_rows(rows: Sequence[list[int]], width: int, pad_id: int, side: str) -> Batch:
    if width * len(rows) > MAX_BATCH_CELLS:
        raise TokplayError(
            f"{len(rows):,} rows of {width:,} ids exceed the limit of {MAX_BATCH_CELLS:,} for a "
            "batch. Use fewer rows, or truncate to a smaller maximum length."
        )

    def padded(row: list[int], filler: int) -> list[int]:
        filling = [filler] * (width - len(row))
        return row + filling if side == "right" else filling + row

    return {
        "input_ids": [padded(row, pad_id) for row in rows],
        "attention_mask": [padded([1] * len(row), 0) for row in rows],
    }
