"""The figures of a tally, at any limit."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from tokplay_core.datasets.counting import BAD, Sums
from tokplay_core.datasets.packing import packed_sequences
from tokplay_core.datasets.problems import PROBLEMS, TEXT_LEFT_OUT
from tokplay_core.datasets.results import Bar, Count, RowPlace, Split, Summary
from tokplay_core.datasets.shapes import SHAPES
from tokplay_core.datasets.tally import Tally
from tokplay_core.quality import NOTABLE_LOSS, percent, ratio
from tokplay_core.spelling import plural

OTHER_SPLIT = "other"
"""For files that name no split, beside others that do."""
_BARS = 12
_LISTED_ROWS = 10


def count_result(
    tally: Tally, limit: int | None, price: float | None = None, *, strict: bool = False
) -> Count:
    def summaries(splits: Sequence[str]) -> dict[str, Summary]:
        return {
            name: _summary(tally, at, splits, limit, price)
            for at, (name, _) in enumerate(tally.counting.tokenizers)
        }

    def of_split(split: str) -> Split:
        rows = row_lengths(tally, 0, [split]).total()
        return {"rows": rows, "tokenizers": summaries([split])}

    contents = tally.corpus.contents
    losses = (SHAPES[layout.shape].loss for layout in contents.layouts)
    whole = summaries(list(tally.sums))
    return {
        "passed": not (strict and any(summary["problems"] for summary in whole.values())),
        "rows": tally.rows,
        "bad_rows": tally.bad_rows,
        "counted": contents.describe(),
        "loss": list(dict.fromkeys(filter(None, losses))),
        "notes": [*_notes_on_tokenizers(tally), *contents.all_notes()],
        "skipped_files": contents.skipped_files,
        "uncounted_fields": contents.uncounted_fields(),
        "tokenizers": whole,
        "splits": {it or OTHER_SPLIT: of_split(it) for it in tally.sums if any(tally.sums)},
    }


def row_lengths(tally: Tally, tokenizer: int, splits: Sequence[str] | None = None) -> Counter[int]:
    """How many rows have each length."""
    lengths: Counter[int] = Counter()
    for rows in _rows_of(tally, splits):
        lengths.update(tally.columns[tokenizer].lengths[rows.start : rows.stop])
    del lengths[BAD]
    return lengths


def histogram(lengths: Counter[int], most_bars: int) -> list[Bar]:
    """Bars of one width, a power of two as limits are. A long tail goes into the last one."""
    longest = max(lengths, default=0)
    (p99,) = _at_ranks(lengths, _rank(lengths.total(), 99))
    reach = longest if longest <= 2 * p99 else p99
    width = 1 << (max(reach - 1, 0) // most_bars).bit_length()
    regular = max(-(-reach // width), 1)
    rows: Counter[int] = Counter()
    for length, times in lengths.items():
        rows[min(max(length - 1, 0) // width, regular)] += times
    bars = [
        Bar(least=at * width + bool(at), most=(at + 1) * width, rows=rows[at])
        for at in range(regular)
    ]
    tail = Bar(least=regular * width + 1, most=longest, rows=rows[regular])
    return [*bars, tail] if rows[regular] else bars


def rows_with(problem: int, bits: bytes, among: Sequence[range]) -> Iterator[int]:
    marks = bits.translate(bytes(bool(n & problem) for n in range(256)))
    for rows in among:
        at = rows.start - 1
        while (at := marks.find(1, at + 1, rows.stop)) >= 0:
            yield at


def _summary(
    tally: Tally, at: int, splits: Sequence[str], limit: int | None, price: float | None
) -> Summary:
    sums = Sums()
    for split in splits:
        sums.merge(tally.sums[split][at])
    lengths = row_lengths(tally, at, splits)
    rows = lengths.total()
    ranks = (rows + 1) // 2, rows // 2 + 1, *(_rank(rows, share) for share in (90, 95, 99))
    low, high, p90, p95, p99 = _at_ranks(lengths, *ranks)
    tokens = _beyond(0, sums.lengths)
    limit = tally.limit_of(at, limit)
    is_masked = sums.totals["masked"] > 0
    in_order = [tally.sums[split][at].in_order for split in splits]
    problems, problem_rows = _problems(tally, tally.problems_of(at, limit), splits)
    summary: Summary = {
        "tokens": tokens,
        "mean": ratio(_beyond(0, lengths), rows),
        "min": min(lengths, default=0),
        "median": (low + high) / 2 if (low + high) % 2 else (low + high) // 2,
        "p90": p90,
        "p95": p95,
        "p99": p99,
        "max": max(lengths, default=0),
        "limit": limit,
        "over_limit": sum(times for length, times in lengths.items() if limit and length > limit),
        "truncated_tokens": _beyond(limit, sums.lengths),
        "trained_tokens": _beyond(0, sums.trained_edges) if is_masked else None,
        "trained_tokens_cut": _beyond(limit, sums.trained_edges) if is_masked else None,
        "image_tokens": sums.totals["image"],
        "packed_sequences": sum(packed_sequences(it, limit) for it in in_order) if limit else None,
        "problems": problems,
        "problem_rows": problem_rows,
        "cost": None if price is None else tokens * price / 1e6,
        "histogram": histogram(lengths, _BARS),
        "quality": sums.quality.figures(tally.counting.tokenizers[at][1]),
    }
    if (totals := sums.totals)["chat"]:
        masked = totals["masked_chat"]
        summary["chat"] = {
            "template_share": totals["template"] / totals["chat"],
            "loss_share": totals["chat_loss"] / masked if masked else None,
            "without_loss_mask": totals["unmasked_chats"],
            "with_text_left_out": problems.get(PROBLEMS[TEXT_LEFT_OUT].code, 0),
        }
    return summary


def _problems(
    tally: Tally, bits: bytes, splits: Sequence[str]
) -> tuple[dict[str, int], dict[str, list[RowPlace]]]:
    counts, places = {}, {}
    for bit, (code, _) in PROBLEMS.items():
        numbers = rows_with(bit, bits, _rows_of(tally, splits))
        if first := list(map(tally.place, islice(numbers, _LISTED_ROWS))):
            counts[code] = len(first) + sum(1 for _ in numbers)
            places[code] = [RowPlace(file=it.file, row=it.row, line=it.line) for it in first]
    return counts, places


def _notes_on_tokenizers(tally: Tally) -> Iterator[str]:
    """Why a number may not mean what it seems to. These are the same at every depth."""
    layouts = tally.corpus.contents.layouts
    for at, feeder in enumerate(tally.counting.feeders()):
        name, sums = feeder.name, [each[at] for each in tally.sums.values()]
        lost = sum(each.quality.lost_characters for each in sums)
        visible = sum(each.quality.visible_characters for each in sums)
        if (share := ratio(lost, visible)) >= NOTABLE_LOSS:
            yield f"{name} loses {percent(share)} of the text, so its count only looks low."
        bits = bytes(tally.columns[at].problems)
        if incomplete := list(rows_with(TEXT_LEFT_OUT, bits, [range(len(bits))])):
            first = tally.place(incomplete[0])
            split = next(it.input.split for it in tally.files if incomplete[0] in it.rows)
            yield (
                f"The chat template of {name} drops part of {plural(len(incomplete), 'row')} "
                f"(text-left-out). The first is {first}: {tally.sums[split][at].left_out}"
            )
        if not feeder.has_template and any(it.needs_template for it in layouts):
            yield (
                f"{name} has no chat template, so its counts of chats are OpenAI's published "
                "estimate."
            )
        if not feeder.has_template and any(it.is_chat and not it.needs_template for it in layouts):
            yield f"{name} has no chat template, so each row's texts are joined by line breaks."
        has_answers = any(
            it.shape in ("completion", "preference") for it in layouts if not it.is_chat
        )
        if has_answers and not feeder.end_token:
            yield f"{name} has no end token, so none is added to the answers."


def _rows_of(tally: Tally, splits: Sequence[str] | None) -> list[range]:
    return [file.rows for file in tally.files if splits is None or file.input.split in splits]


def _beyond(limit: int | None, ends: Counter[int]) -> int:
    """The tokens past a limit, of sequences or spans that end at those positions."""
    if limit is None:
        return 0
    return sum((end - limit) * times for end, times in ends.items() if end > limit)


def _at_ranks(lengths: Counter[int], *ranks: int) -> list[int]:
    """The lengths of those rows, counted from 1 in order of length."""
    ordered = sorted(lengths)
    rows_up_to = list(accumulate(map(lengths.__getitem__, ordered)))
    return [ordered[bisect_left(rows_up_to, rank)] if ordered else 0 for rank in ranks]


def _rank(rows: int, share: int) -> int:
    """The nearest rank: at least that percentage of the rows is no longer than this one."""
    return -(-rows * share // 100)
