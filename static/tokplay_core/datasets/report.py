"""Figures as people read them: the tables of the terminal and of the page."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import TypedDict

from tokplay_core.datasets.counting import BAD
from tokplay_core.datasets.problems import ANY_PROBLEM, PROBLEMS, codes_of
from tokplay_core.datasets.results import Count, Summary
from tokplay_core.datasets.summary import rows_with
from tokplay_core.datasets.tally import Tally
from tokplay_core.quality import describe, percent
from tokplay_core.spelling import plural

ROWS_HEADER = ("file", "row", "line")
_ROWS_AT_ONCE = 10_000


def describe_lengths(summary: Summary) -> dict[str, str]:
    return {
        "Tokens": f"{summary['tokens']:,}",
        "Trained tokens": _known(summary["trained_tokens"]),
        **({"Picture tokens": f"{summary['image_tokens']:,}"} if summary["image_tokens"] else {}),
        "Mean": f"{summary['mean']:,.1f}",
        "Shortest": f"{summary['min']:,}",
        "Median": f"{summary['median']:,}",
        "90th percentile": f"{summary['p90']:,}",
        "95th percentile": f"{summary['p95']:,}",
        "99th percentile": f"{summary['p99']:,}",
        "Longest": f"{summary['max']:,}",
    }


def describe_limit(summary: Summary) -> dict[str, str]:
    if not summary["limit"]:
        return {}
    return {
        "Limit": f"{summary['limit']:,}",
        "Rows over the limit": f"{summary['over_limit']:,}",
        "Tokens cut by truncation": f"{summary['truncated_tokens']:,}",
        "Trained tokens cut": _known(summary["trained_tokens_cut"]),
        "Sequences after packing": _known(summary["packed_sequences"]),
    }


def describe_details(summary: Summary) -> dict[str, str]:
    figures = {}
    if chat := summary.get("chat"):
        figures["Template tokens"] = percent(chat["template_share"])
        if chat["loss_share"] is not None and chat["without_loss_mask"]:
            figures["Chats with no loss mask"] = f"{chat['without_loss_mask']:,}"
    return figures | describe(summary["quality"])


def describe_loss(result: Count) -> str:
    settings = "; ".join(result["loss"])
    return settings and f"The figures assume training on {settings}."


class ListedProblem(TypedDict):
    title: str
    meaning: str
    count: int
    rows: list[tuple[str, int]]
    """The place and the number of the first ones."""


def list_problems(result: Count, tally: Tally, most_rows: int) -> Iterator[ListedProblem]:
    summaries = result["tokenizers"]
    for at, (name, summary) in enumerate(summaries.items()):
        bits = tally.problems_of(at, summary["limit"])
        whose = f" with {name}" * (len(summaries) > 1)
        for bit, (code, meaning) in PROBLEMS.items():
            if count := summary["problems"].get(code):
                numbers = islice(rows_with(bit, bits, [range(len(bits))]), most_rows)
                yield {
                    "title": f"{code}: {plural(count, 'row')}{whose}",
                    "meaning": meaning,
                    "count": count,
                    "rows": [(str(tally.place(number)), number) for number in numbers],
                }


def side_by_side(
    summaries: Iterable[Summary], describe: Callable[[Summary], Mapping[str, str]]
) -> list[list[str]]:
    """Rows of a label and each tokenizer's figure."""
    columns = list(map(describe, summaries))
    labels = dict.fromkeys(label for column in columns for label in column)
    return [[label, *(column.get(label, "–") for column in columns)] for label in labels]


def splits_table(result: Count, name: str) -> list[list[str]]:
    """A header, and a row for each split. Nothing if there are not several."""
    if len(result["splits"]) < 2:
        return []
    table = [["Split", "Rows", "Tokens", "Median", "Longest", "Over the limit"]]
    for split, figures in result["splits"].items():
        own = figures["tokenizers"][name]
        numbers = figures["rows"], own["tokens"], own["median"], own["max"], own["over_limit"]
        table.append([split, *(f"{number:,}" for number in numbers)])
    return table if result["tokenizers"][name]["limit"] else [row[:-1] for row in table]


def rows_csv(tally: Tally, limit: int | None) -> Iterator[bytes]:
    """Each good row's place, length and problems."""
    bits = tally.any_problems(limit)
    codes = [" ".join(codes_of(each)) for each in range(ANY_PROBLEM + 1)]
    yield _csv([[*ROWS_HEADER, *(name for name, _ in tally.counting.tokenizers), "problems"]])
    for file in tally.files:
        name = file.input.name
        if name.lstrip()[:1] in "=+-@":  # A spreadsheet would run it as a formula.
            name = f"./{name}"
        for first in range(0, len(file.rows), _ROWS_AT_ONCE):
            yield _csv(
                [name, at - file.rows.start + 1, tally.lines[at], *lengths, codes[bits[at]]]
                for at in file.rows[first : first + _ROWS_AT_ONCE]
                if BAD not in (lengths := [column.lengths[at] for column in tally.columns])
            )


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="surrogateescape")


def _known(number: int | None) -> str:
    return "unknown" if number is None else f"{number:,}"
