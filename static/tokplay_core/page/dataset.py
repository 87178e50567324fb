"""The Dataset tab. Nothing is kept between calls: each reads the visitor's files again."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, BinaryIO

from tokplay_core.codec import Codec
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.corpus import Corpus, place_in, stream_inputs
from tokplay_core.datasets.counting import Counting, NoTemplate
from tokplay_core.datasets.layout import FieldNeeded
from tokplay_core.datasets.report import describe_details, describe_lengths, side_by_side
from tokplay_core.datasets.rows import Row, message_texts, read_row
from tokplay_core.datasets.summary import Totals
from tokplay_core.errors import TokplayError
from tokplay_core.work import Work

MAX_ROWS = 5_000_000
_BARS = 40
_LISTED_BAD_ROWS = 1000
_PREVIEW = 160
# A cancel, or another tab's request, waits for the batch under way.
_BATCH_CHARACTERS = 200_000
_DETAILED_BATCH_CHARACTERS = 50_000


def _open(files: Sequence[BinaryIO], fields: Sequence[str], as_text: bool) -> Corpus:
    choices = Choices(tuple(fields), as_text)
    return Corpus(stream_inputs(files, choices), choices)


def count(
    *tokenizers: Codec,
    names: Sequence[str],
    files: Sequence[BinaryIO],
    fields: Sequence[str] = (),
    as_text: bool = False,
    add_special_tokens: bool = True,
) -> Work[dict[str, Any]]:
    """Rows are numbered through all files. `counts` has the first tokenizer's, -1 for a bad row."""
    source = _open(files, fields, as_text)
    counting = Counting(list(zip(names, tokenizers, strict=True)), add_special_tokens)
    totals = list(map(Totals, tokenizers))
    counts: list[int] = []
    bad_rows: list[dict[str, str]] = []
    try:
        for batch in source.batches(_BATCH_CHARACTERS):
            counted = counting.run(batch)
            for total, own in zip(totals, counted.counts, strict=True):
                total.add(own, None)
            counts += counted.counts[0]
            for at, cause in [*counted.causes.items()][: _LISTED_BAD_ROWS - len(bad_rows)]:
                bad_rows.append({"place": str(place_in(batch, at)), "cause": cause})
            if len(counts) > MAX_ROWS:
                raise TokplayError(
                    f"The page counts up to {MAX_ROWS:,} rows. For more, run: tokplay count"
                )
            yield source.progress()
    except NoTemplate:
        if len(tokenizers) > 1:
            raise
        return {"needsTemplate": True}
    except FieldNeeded as error:
        if not error.fields:
            raise
        question = f"{error} Tick those to count, above."
        return {"question": question, "fields": error.fields, "chosen": []}
    rows = totals[0].lengths.total()
    source.contents.check(rows, len(counts) - rows, chose_fields=bool(fields))
    summaries = [total.summary() for total in totals]
    return {
        "rows": rows,
        "counted": source.contents.describe(),
        "notes": counting.notes(source.contents),
        "skippedFiles": source.contents.skipped_files,
        "fields": list(source.contents.field_names),
        "chosen": source.contents.fields(),
        "badRows": bad_rows,
        "counts": counts,
        "bars": [bar._asdict() for bar in totals[0].histogram(_BARS)],
        "summaries": summaries,
        "lengths": [list(total.lengths.items()) for total in totals],
        "table": side_by_side(list(map(describe_lengths, summaries))),
    }


def details(
    *tokenizers: Codec,
    names: Sequence[str],
    files: Sequence[BinaryIO],
    fields: Sequence[str] = (),
    as_text: bool = False,
) -> Work[dict[str, Any]]:
    """Quality and the shares of a chat: a second pass, so that the counts need not wait."""
    source = _open(files, fields, as_text)
    counting = Counting(list(zip(names, tokenizers, strict=True)), with_details=True)
    totals = list(map(Totals, tokenizers))
    for batch in source.batches(_DETAILED_BATCH_CHARACTERS):
        counted = yield from counting.steps(batch, source.progress())
        for total, found in zip(totals, counted.details, strict=True):
            total.add((), found)
        yield source.progress()
    summaries = [total.summary() for total in totals]
    return {
        "table": side_by_side(list(map(describe_details, summaries))),
        "lost": [summary["quality"]["lost_share"] for summary in summaries],
    }


def look_at(
    numbers: Sequence[int],
    files: Sequence[BinaryIO],
    fields: Sequence[str] = (),
    as_text: bool = False,
    whole: bool = False,
) -> Work[list[dict[str, Any]]]:
    """Where those rows stand and how they begin, or with `whole` all that is counted of them."""
    source = _open(files, fields, as_text)
    wanted, found, first = sorted(numbers, reverse=True), {}, 0
    for batch in source.batches(_BATCH_CHARACTERS):
        for part in batch:
            while wanted and (at := wanted[-1] - first) < len(part.values):
                row = read_row(part.form, part.values[at])
                shown = _in_full(row) if whole else _preview(row)
                found[wanted.pop()] = {"place": str(part.place(at)), **shown}
            first += len(part.values)
        if not wanted:
            return [found[number] for number in numbers]
        yield source.progress()
    raise TokplayError("The file has changed since it was counted. Open it again.")


def _preview(row: Row) -> dict[str, str]:
    text = row if isinstance(row, str) else " · ".join(message_texts(row))
    return {"preview": " ".join(text[: 4 * _PREVIEW].split())[:_PREVIEW]}


def _in_full(row: Row) -> dict[str, str]:
    if isinstance(row, str):
        return {"text": row}
    beside = {"tools": row.tools, "documents": row.documents}
    chat: dict[str, Any] = {key: value for key, value in beside.items() if value is not None}
    if row.variables:
        chat["chat_template_kwargs"] = row.variables
    return {"chat": json.dumps({"messages": row.messages, **chat}, ensure_ascii=False, indent=2)}
