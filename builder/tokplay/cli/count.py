"""`tokplay count`"""

import math
import sys
from pathlib import Path

import click

from tokplay.cli.options import config_option, special_tokens_option


def _finite(_context: click.Context, _parameter: click.Parameter, value: float | None) -> object:
    if value is not None and not math.isfinite(value * 1e15):
        raise click.BadParameter("Give a price such as 2.50.")
    return value


@click.command()
@click.argument("source")
@click.argument(
    "paths", nargs=-1, type=click.Path(allow_dash=True, path_type=Path), metavar="[PATH...]"
)
@click.option("--also", multiple=True, metavar="SOURCE", help="Another tokenizer, side by side.")
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="NAME",
    help="The field or column to count. Repeated, the fields are joined in that order.",
)
@click.option("--as-text", is_flag=True, help="Count each file as one text, JSON and CSV too.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="Report the rows with more tokens than this.  [default: the model's own limit]",
)
@click.option(
    "--price",
    type=click.FloatRange(0),
    callback=_finite,
    metavar="PER_MILLION",
    help="Report the cost at this price for a million tokens.",
)
@click.option(
    "--rows",
    "rows_file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write each row's count to this CSV file.",
)
@click.option("--skip-bad", is_flag=True, help="Name the rows that cannot be counted, and go on.")
@click.option("--json", "as_json", is_flag=True, help="Print every figure as JSON.")
@special_tokens_option
@config_option
def count(
    source: str,
    paths: tuple[Path, ...],
    also: tuple[str, ...],
    fields: tuple[str, ...],
    as_text: bool,
    limit: int | None,
    price: float | None,
    rows_file: Path | None,
    skip_bad: bool,
    as_json: bool,
    no_special_tokens: bool,
    config_path: Path | None,
) -> None:
    """Count the tokens of files, folders or standard input.

    A text file is one row. JSONL, JSON arrays, CSV, TSV and Parquet have many, each a text or a
    chat. Into a pipe, one tokenizer prints just the total.
    """
    from tokplay.config import load_config
    from tokplay.corpus import printing
    from tokplay.corpus.job import Job
    from tokplay.corpus.paths import STANDARD_INPUT
    from tokplay.corpus.reading import naming_options, open_corpus
    from tokplay.exporting import export_source
    from tokplay.sources import resolve_sources
    from tokplay_core.datasets.containers import Choices
    from tokplay_core.datasets.counting import Counting

    if not paths and sys.stdin.isatty():
        raise click.UsageError("Give the files or folders to count, or pipe a text in.")
    if fields and as_text:
        raise click.UsageError("Give --field or --as-text, not both.")
    corpus = open_corpus(paths or [STANDARD_INPUT], Choices(fields, as_text))
    files = [Path(each.name) for each in corpus.inputs]
    if rows_file and rows_file.resolve() in map(Path.resolve, files):
        raise click.UsageError(f"{rows_file} is one of the files to count. Write --rows elsewhere.")

    sources = resolve_sources([source, *also], load_config(config_path))
    tokenizers = [(each.id, export_source(each).tokenizer()) for each in sources]
    only_total = not (as_json or also or _is_terminal())
    counting = Counting(tokenizers, not no_special_tokens, with_details=not only_total)
    job = Job(counting, corpus, skip_bad=skip_bad)
    with naming_options("Or count whole files with --as-text."):
        job.run(rows_file)

    summaries = {name: totals.summary(limit, price) for name, totals in job.totals.items()}
    printing.print_account(job)
    if only_total:
        printing.print_number(summaries[sources[0].id], with_limit=bool(limit))
    else:
        (printing.print_json if as_json else printing.print_report)(job, summaries)


def _is_terminal() -> bool:
    return sys.stdout.isatty()
