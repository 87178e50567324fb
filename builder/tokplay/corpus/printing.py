"""What `tokplay count` prints."""

import json
import sys
from collections.abc import Iterator, Mapping

from tokplay.corpus.job import Job
from tokplay.corpus.reading import tell_notes
from tokplay.support.console import echo, say, warn
from tokplay_core.datasets.report import Summary, describe_details, describe_lengths, side_by_side
from tokplay_core.datasets.summary import Bar
from tokplay_core.quality import NOTABLE_LOSS, percent
from tokplay_core.spelling import plural

_BARS = 12
_BAR_WIDTH = 40


def print_account(job: Job) -> None:
    """What was counted and what was not. It goes to stderr, so a pipe never hides it."""
    tell_notes(job.counting.notes(job.contents), job.contents)
    if job.bad_rows:
        say(f"Skipped {plural(job.bad_rows, 'bad row')}.")
    say(f"Counted {plural(job.rows, 'row')}: {'; '.join(job.contents.describe())}.")


def print_number(summary: Summary, *, with_limit: bool) -> None:
    asked_for = {**(_describe_limit(summary) if with_limit else {}), **_describe_cost(summary)}
    for label, figure in asked_for.items():
        say(f"{label}: {figure}")
    echo(str(summary["tokens"]))


def print_json(job: Job, summaries: Mapping[str, Summary]) -> None:
    tokenizers = {
        name: {**summary, "histogram": [bar._asdict() for bar in job.totals[name].histogram(_BARS)]}
        for name, summary in summaries.items()
    }
    report = {
        "rows": job.rows,
        "bad_rows": job.bad_rows,
        "counted": job.contents.describe(),
        "notes": job.counting.notes(job.contents),
        "skipped_files": job.contents.skipped_files,
        "tokenizers": tokenizers,
    }
    echo(json.dumps(report))


def print_report(job: Job, summaries: Mapping[str, Summary]) -> None:
    sections = [
        side_by_side([describe(summary) for summary in summaries.values()])
        for describe in (describe_lengths, _describe_limit, _describe_cost, describe_details)
    ]
    if job.rows == 1:
        del sections[0][1:]  # The other figures of length all equal the total.
    sections[0].insert(0, ["", *summaries])
    echo("\n\n".join(_tables([section for section in sections if section])))
    if job.rows > 1:
        for name, totals in job.totals.items():
            echo("\n".join([f"\nRows by tokens, {name}", *_histogram(totals.histogram(_BARS))]))
        echo(f"\nLongest rows, {next(iter(summaries))}")
        for tokens, place in job.longest:
            echo(f"  {tokens:>{len(f'{job.longest[0][0]:,}')},}  {place}")
    for name, summary in summaries.items():
        if (lost := summary["quality"]["lost_share"]) >= NOTABLE_LOSS:
            warn(f"{name} loses {percent(lost)} of the text, so its count only looks low.")


def _describe_limit(summary: Summary) -> dict[str, str]:
    if not summary["limit"]:
        return {}
    return {
        "Limit": f"{summary['limit']:,}",
        "Rows over the limit": f"{summary['over_limit']:,}",
        "Tokens cut by truncation": f"{summary['truncated_tokens']:,}",
    }


def _describe_cost(summary: Summary) -> dict[str, str]:
    if (cost := summary["cost"]) is None:
        return {}
    return {"Cost": f"{cost:,.2f}" if cost >= 1 else f"{cost:.6f}"}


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
    most_rows = max(bar.rows for bar in bars)
    edge, number = len(f"{bars[-1].most:,}"), len(f"{most_rows:,}")
    for least, most, rows in bars:
        length = -(-_BAR_WIDTH * rows // most_rows)  # Rounded up, so that a single row shows.
        yield f"  {least:>{edge},} to {most:>{edge},}  {rows:>{number},}  {block * length}".rstrip()
