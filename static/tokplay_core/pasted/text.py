"""The text of pasted ids, among which may be labels and another tokenizer's ids."""

from collections.abc import Iterator
from itertools import groupby

from tokplay_core.codec import Codec
from tokplay_core.encoding import IGNORED_LABEL


def without_strays(
    tokenizer: Codec, rows: list[list[int]]
) -> tuple[list[list[int]], list[dict[str, int]]]:
    """The rows without the ids that the vocabulary lacks, and where those stood."""
    distinct = {number for row in rows for number in row} - {IGNORED_LABEL}
    lacking = {number for number in distinct if tokenizer.id_to_token(number) is None}
    strays = [
        {"id": number, "row": row, "position": position}
        for row, ids in enumerate(rows)
        if not lacking.isdisjoint(ids)
        for position, number in enumerate(ids)
        if number in lacking
    ]
    return [[number for number in row if number not in lacking] for row in rows], strays


def marked_text(tokenizer: Codec, ids: list[int], skip: bool, errors: str) -> str:
    """Each run of -100 leaves a mark, so that the text on its two sides does not read as one."""
    return "".join(
        f"[{IGNORED_LABEL} × {len(run)}]"
        if run[0] == IGNORED_LABEL
        else tokenizer.decode(run, skip_special_tokens=skip, errors=errors)
        for _, run in runs(ids)
    )


def runs(ids: list[int]) -> Iterator[tuple[int, list[int]]]:
    """The stretches of tokens and of ignored labels, each with its position."""
    position = 0
    for _, group in groupby(ids, key=IGNORED_LABEL.__eq__):
        run = list(group)
        yield position, run
        position += len(run)
