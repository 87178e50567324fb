"""Runs the core's counting loop with a progress bar, and says what was counted."""

from contextlib import closing

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from tokplay.corpus import workers
from tokplay.corpus.reading import naming_options, tell_notes
from tokplay.support.console import console, say, warn
from tokplay_core.datasets.corpus import Corpus
from tokplay_core.datasets.counting import Counting
from tokplay_core.datasets.results import Count
from tokplay_core.datasets.tally import BadRows, Tally
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import plural

_LISTED_BAD_ROWS = 10


def count_corpus(corpus: Corpus, counting: Counting, *, skip_bad: bool) -> Tally:
    def on_bad_rows(rows: BadRows) -> None:
        named = [f"{place}: {cause}" for place, cause in rows]
        if not skip_bad:
            fix = "Fix the bad rows, or leave them out with --skip-bad."
            raise TokplayError("\n".join([*named[:_LISTED_BAD_ROWS], fix]))
        warn("\n".join(f"Skipped {row}" for row in named))

    tally = Tally(corpus, counting)
    steps = tally.count(workers.BATCH_CHARACTERS, on_bad_rows, workers.count_batches)
    with naming_options(is_counting=True), _progress() as progress, closing(steps):
        task = progress.add_task("", total=corpus.total_bytes, rows=0)
        for share in steps:
            if console.is_terminal:
                progress.update(task, completed=share * (corpus.total_bytes or 0), rows=tally.rows)
    if not tally.rows:
        raise TokplayError("Every row is bad, so nothing was counted.")
    return tally


def tell_account(result: Count, *, with_limit: bool) -> None:
    """It goes to standard error, and is the same wherever standard output goes."""
    tell_notes(result["notes"], result["skipped_files"])
    if result["bad_rows"]:
        say(f"Skipped {plural(result['bad_rows'], 'bad row')}.")
    say(f"Counted {plural(result['rows'], 'row')}: {'; '.join(result['counted'])}.")
    for name, summary in result["tokenizers"].items():
        if with_limit and summary["over_limit"]:
            rows, cut = plural(summary["over_limit"], "row"), summary["truncated_tokens"]
            say(f"Over the limit with {name}: {rows}, by {plural(cut, 'token')}.")
        if (cost := summary["cost"]) is not None:
            say(f"Cost with {name}: {cost:,.{2 if cost >= 1 else 6}f}")


def _progress() -> Progress:
    return Progress(
        TextColumn("Counting: {task.fields[rows]:,} rows"),
        BarColumn(),
        DownloadColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
