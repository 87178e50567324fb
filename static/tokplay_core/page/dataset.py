"""The Dataset tab. The last count is kept, so that trying a limit does not count again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

from tokplay_core.codec import Codec
from tokplay_core.datasets import report
from tokplay_core.datasets.containers import Choices
from tokplay_core.datasets.copying import copy_rows
from tokplay_core.datasets.corpus import Corpus, Coverage, Place
from tokplay_core.datasets.counting import Counting, Depth
from tokplay_core.datasets.examples import Example, texts_of
from tokplay_core.datasets.feeder import Feeder
from tokplay_core.datasets.feeding import Feeding, NoTemplate
from tokplay_core.datasets.inputs import stream_inputs
from tokplay_core.datasets.records import Question
from tokplay_core.datasets.sequences import ChatSequence, EstimatedSequence
from tokplay_core.datasets.sequences import Sequence as FedSequence
from tokplay_core.datasets.summary import OTHER_SPLIT, count_result, histogram, row_lengths
from tokplay_core.datasets.tally import BadRows, Tally
from tokplay_core.errors import TokplayError
from tokplay_core.work import Work

MAX_ROWS = 5_000_000
_BARS = 40
_LISTED_BAD_ROWS = 1000
_LISTED_PROBLEM_ROWS = 10
_PREVIEW = 160
_SHOWN_SEQUENCES = 10
_SHOWN_CHARACTERS = 200_000
# A cancel, or another tab's request, waits for the batch under way.
_BATCH_CHARACTERS = 200_000
_DETAILED_BATCH_CHARACTERS = 50_000
_ANSWERS = {
    "field": "Tick those to count, above.",
    "shape": "Choose the shape, above.",
    "header": 'If it is a header, tick the column to count. If not, tick "No header".',
}

_last_count: dict[str, Tally] = {}


class _Request(NamedTuple):
    """What every call names: `key` differs for each count."""

    key: str
    names: Sequence[str]
    files: Sequence[BinaryIO]
    reading: Mapping[str, Any]
    feeding: Mapping[str, Any]

    def corpus(self) -> Corpus:
        choices = Choices(**{**self.reading, "fields": tuple(self.reading.get("fields", ()))})
        return Corpus(stream_inputs(self.files, choices), choices)

    def tally(self, tokenizers: Sequence[Codec], depth: Depth = Depth.MASKS) -> Tally:
        named = list(zip(self.names, tokenizers, strict=True))
        return Tally(self.corpus(), Counting(named, Feeding(**self.feeding), depth))

    def counted(self, tokenizers: Sequence[Codec]) -> Work[Tally]:
        """Counted again only if the worker has been replaced since."""
        if self.key not in _last_count:
            yield from self.fill(self.tally(tokenizers), [])
        return _last_count[self.key]

    def fill(self, tally: Tally, bad_rows: BadRows) -> Work[None]:
        def keep(found: BadRows) -> None:
            bad_rows.extend(found[: _LISTED_BAD_ROWS - len(bad_rows)])

        _last_count.clear()
        for progress in tally.count(_BATCH_CHARACTERS, keep):
            if len(tally.lines) > MAX_ROWS:
                raise TokplayError(
                    f"The page counts up to {MAX_ROWS:,} rows. For more, run: tokplay count"
                )
            yield progress
        _last_count[self.key] = tally


def count(*tokenizers: Codec, **arguments: Any) -> Work[dict[str, Any]]:
    """Rows are numbered through all files. `counts` has the first tokenizer's, -1 for a bad row."""
    request = _Request(**arguments)
    tally, bad_rows = request.tally(tokenizers), BadRows()
    contents = tally.corpus.contents
    try:
        yield from request.fill(tally, bad_rows)
    except NoTemplate:
        if len(tokenizers) > 1:
            raise
        return {"needsTemplate": True}
    except Question as error:
        if not error.fields:
            raise
        question = f"{error} {_ANSWERS[error.about]}"
        return {"question": question, "fields": error.fields, "chosen": [], "shapes": []}
    result = count_result(tally, None)
    summaries = list(result["tokenizers"].values())
    splits = dict.fromkeys(file.input.split for file in tally.files if file.format != "text")
    return {
        "rows": result["rows"],
        "counted": result["counted"],
        "loss": report.describe_loss(result),
        "notes": result["notes"],
        "skippedFiles": result["skipped_files"],
        "fields": list(dict.fromkeys([*contents.field_names, *result["uncounted_fields"]])),
        "chosen": list(dict.fromkeys(name for it in contents.layouts for name in it.fields)),
        "shapes": list(dict.fromkeys(it.shape for it in contents.layouts)),
        "hasChats": any(it.is_chat for it in contents.layouts),
        "splits": [split or OTHER_SPLIT * (len(splits) > 1) for split in splits],
        "badRows": [{"place": str(place), "cause": cause} for place, cause in bad_rows],
        "counts": tally.columns[0].lengths.tolist(),
        "bars": histogram(row_lengths(tally, 0), _BARS),
        "summaries": summaries,
        "table": report.side_by_side(summaries, report.describe_lengths),
    }


def at_limit(*tokenizers: Codec, limit: int, **arguments: Any) -> Work[dict[str, Any]]:
    """A limit of 0 stands for each model's own."""
    tally = yield from _Request(**arguments).counted(tokenizers)
    result = count_result(tally, limit)
    summaries = list(result["tokenizers"].values())
    return {
        "summaries": summaries,
        "problems": list(report.list_problems(result, tally, _LISTED_PROBLEM_ROWS)),
        "clean": sum(tally.clean_rows(limit)),
        "table": report.side_by_side(summaries, report.describe_limit),
        "splits": report.splits_table(result, next(iter(result["tokenizers"]))),
    }


def details(*tokenizers: Codec, **arguments: Any) -> Work[list[list[str]]]:
    """Quality and the shares of a chat: a second pass, so that the counts need not wait."""
    tally = _Request(**arguments).tally(tokenizers, Depth.QUALITY)
    yield from tally.count(_DETAILED_BATCH_CHARACTERS, lambda _: None)
    summaries = count_result(tally, None)["tokenizers"].values()
    return report.side_by_side(summaries, report.describe_details)


def counts_file(*tokenizers: Codec, limit: int, **arguments: Any) -> Work[bytes]:
    """What `--rows` writes."""
    tally = yield from _Request(**arguments).counted(tokenizers)
    return b"".join(report.rows_csv(tally, limit))


def rows_file(
    *tokenizers: Codec, limit: int, split: str, is_clean: bool, **arguments: Any
) -> Work[bytes]:
    """What `tokplay filter` writes of a split: its clean rows, or the others."""
    request = _Request(**arguments)
    tally = yield from request.counted(tokenizers)
    wanted = bytes(each == is_clean for each in tally.clean_rows(limit))
    # The kept tally's streams may be in the midst of another call's reading.
    inputs = {each.name: each for each in request.corpus().inputs}
    files = [
        file._replace(input=inputs[file.input.name])
        for file in tally.files
        if split in ("", file.input.split or OTHER_SPLIT)
    ]
    parts = []
    for data in copy_rows(tally, files, wanted):
        parts.append(data)
        yield min(len(parts) / len(wanted), 1)
    return b"".join(parts)


def look_at(numbers: Sequence[int], **arguments: Any) -> Work[list[dict[str, str]]]:
    """Where those rows stand, and how they begin."""
    found = yield from _find(_Request(**arguments).corpus(), numbers)
    return [{"place": str(place), "preview": _preview(example)} for place, example in found]


def open_row(tokenizer: Codec, number: int, limit: int, **arguments: Any) -> Work[dict[str, Any]]:
    """What the model is fed of one row."""
    request = _Request(**arguments)
    ((place, example),) = yield from _find(request.corpus(), [number])
    sequences = Feeder(request.names[0], tokenizer, Feeding(**request.feeding)).sequences(example)
    return {
        "place": str(place),
        "more": max(len(sequences) - _SHOWN_SEQUENCES, 0),
        "sequences": [
            {
                "tokens": each.length,
                "trained": each.trained and sum(end - start for start, end in each.trained),
                "warnings": each.left_out,
                "stretches": list(_stretches(each, limit or each.length)),
            }
            for each in sequences[:_SHOWN_SEQUENCES]
        ],
    }


def _find(corpus: Corpus, numbers: Sequence[int]) -> Work[list[tuple[Place, Example]]]:
    wanted, found, first = sorted(numbers, reverse=True), {}, 0
    for batch in corpus.batches(_BATCH_CHARACTERS):
        for part in batch:
            while wanted and (at := wanted[-1] - first) < len(part.values):
                found[wanted.pop()] = part.place(at), part.example(part.values[at], Coverage())
            first += len(part.values)
        if not wanted:
            return [found[number] for number in numbers]
        yield corpus.progress()
    raise TokplayError("The file has changed since it was counted. Open it again.")


def _preview(example: Example) -> str:
    return " ".join(" · ".join(texts_of(example))[: 4 * _PREVIEW].split())[:_PREVIEW]


def _stretches(sequence: FedSequence, limit: int) -> Iterator[dict[str, Any]]:
    """The sequence's text, cut where training starts or ends, and at the limit."""
    text = sequence.text[:_SHOWN_CHARACTERS] + "…" * (len(sequence.text) > _SHOWN_CHARACTERS)
    if isinstance(sequence, EstimatedSequence) or sequence.pair is not None:
        yield {"text": f"{text}\n\n{sequence.pair or ''}".strip()}
        return
    spans, starts = sequence.trained or [], sequence.encoding.starts
    edges = sorted({0, min(limit, len(starts)), len(starts), *(at for it in spans for at in it)})
    start = 0
    for first, last in pairwise(edges):
        # An added token has no place in the text, and stands at 0.
        end = starts[last] if last < len(starts) and (starts[last] or last < 2) else len(text)
        is_trained = any(a <= first < b for a, b in spans)
        yield {
            "text": _folded(text[start:end], sequence),
            "trained": is_trained,
            "cut": first >= limit,
        }
        start = max(start, end)


def _folded(text: str, sequence: FedSequence) -> str:
    """With each run of picture tokens written once, and its count."""
    if not isinstance(sequence, ChatSequence) or not (token := sequence.prompt.picture_token):
        return text
    run = f"(?:{re.escape(token)}){{2,}}"
    return re.sub(run, lambda found: f"{token} ×{len(found[0]) // len(token)} ", text)
