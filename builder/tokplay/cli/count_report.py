"""What `tokplay count` prints on a terminal."""

import heapq
import sys
from collections.abc import Iterator

from tokplay_core.datasets.counting import BAD
from tokplay_core.datasets.report import (
    describe_details,
    describe_lengths,
    describe_limit,
    describe_loss,
    list_problems,
    side_by_side,
    splits_table,
)
from tokplay_core.datasets.results import Bar, Count, Summary
from tokplay_core.datasets.tally import Tally
from tokplay_core.spelling import plural

_BAR_WIDTH = 40
_LISTED_ROWS = 5


def describe_result(result: Count, tally: Tally) -> str:
    summaries = result["tokenizers"]
    if result["rows"] == 1:
        return "\n".join(_one_line(name, summary) for name, summary in summaries.items())
    first = next(iter(summaries))
    describers = describe_lengths, describe_limit, describe_details
    sections = [side_by_side(summaries.values(), describe) for describe in describers]
    sections[0].insert(0, ["", *summaries])
    paragraphs = [
        "\n".join(describe_problems(result, tally)) or "No row has a problem.",
        *_tables([section for section in sections if section]),
        describe_loss(result),
        *(_tables([splits]) if (splits := splits_table(result, first)) else ()),
        *(
            "\n".join([f"Rows by tokens, {name}", *_histogram(summary["histogram"])])
            for name, summary in summaries.items()
        ),
        "\n".join([f"Longest rows, {first}", *_longest(tally)]),
    ]
    return "\n\n".join(filter(None, paragraphs))


def describe_problems(result: Count, tally: Tally) -> Iterator[str]:
    for problem in list_problems(result, tally, _LISTED_ROWS):
        yield f"{problem['title']}. {problem['meaning']}"
        yield from (f"  {place}" for place, _ in problem["rows"])
        if more := problem["count"] - len(problem["rows"]):
            yield f"  and {more:,} more, which --rows FILE lists"


def _one_line(name: str, summary: Summary) -> str:
    line = f"{plural(summary['tokens'], 'token')} with {name}"
    if summary["limit"]:
        line += f", whose limit is {summary['limit']:,}"
    return f"{line}: {', '.join(summary['problems'])}" if summary["problems"] else line


def _tables(sections: list[list[list[str]]]) -> Iterator[str]:
    columns = zip(*(row for section in sections for row in section), strict=True)
    first, *widths = [max(map(len, column)) for column in columns]
    for section in sections:
        yield "\n".join(
            "  ".join([label.ljust(first), *map(str.rjust, figures, widths)])
            for label, *figures in section
        )


def _histogram(bars: list[Bar]) -> Iterator[str]:
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    most_rows = max(bar["rows"] for bar in bars)
    edge, number = len(f"{bars[-1]['most']:,}"), len(f"{most_rows:,}")
    for bar in bars:
        least, most, rows = bar["least"], bar["most"], bar["rows"]
        length = -(-_BAR_WIDTH * rows // most_rows)  # Rounded up, so that a single row shows.
        yield f"  {least:>{edge},} to {most:>{edge},}  {rows:>{number},}  {block * length}".rstrip()


def _longest(tally: Tally) -> Iterator[str]:
    lengths = tally.columns[0].lengths
    numbers = heapq.nlargest(_LISTED_ROWS, range(len(lengths)), key=lengths.__getitem__)
    width = len(f"{lengths[numbers[0]]:,}")
    return (f"  {lengths[at]:>{width},}  {tally.place(at)}" for at in numbers if lengths[at] != BAD)
