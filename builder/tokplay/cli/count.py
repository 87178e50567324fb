"""`tokplay count`"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from tokplay.cli.options import (
    config_option,
    force_option,
    paths_argument,
    paths_or_pipe,
    special_text_option,
    special_tokens_option,
)

if TYPE_CHECKING:
    from tokplay.api.count import CountOptions

_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
_SHAPES = ("text", "pair", "chat", "completion", "preference", "alpaca")
_PARAMETERS = (
    click.argument("source"),
    paths_argument,
    click.option(
        "--limit",
        type=click.IntRange(1),
        metavar="N",
        help="A row with more tokens is too long.  [default: the model's own limit]",
    ),
    click.option(
        "--also", multiple=True, metavar="SOURCE", help="Another tokenizer, side by side."
    ),
    click.option(
        "--field",
        "fields",
        multiple=True,
        metavar="NAME",
        help="The field or column to count. Repeated, the fields are joined in that order.",
    ),
    click.option(
        "--shape",
        type=click.Choice(_SHAPES, case_sensitive=False),
        help="What a row holds.  [default: by its fields]",
    ),
    click.option("--as-text", is_flag=True, help="Count each file as one text, JSON and CSV too."),
    click.option(
        "--no-header", is_flag=True, help="A table starts with a row. Its columns are 1, 2, 3..."
    ),
    click.option("--encoding", metavar="NAME", help="Such as cp1252.  [default: UTF-8, 16 or 32]"),
    click.option("--chat-template", type=_FILE, metavar="FILE", help="Use this chat template."),
    click.option("--add-eos", is_flag=True, help="Add the end token to each plain text."),
    special_tokens_option,
    special_text_option,
    click.option(
        "--price",
        type=click.FloatRange(0),
        metavar="PER_MILLION",
        help="Report the cost at this price for a million tokens.",
    ),
    click.option(
        "--rows", type=_FILE, metavar="FILE", help="Write each row's count and problems as CSV."
    ),
    click.option("--skip-bad", is_flag=True, help="Name the rows that cannot be read, and go on."),
    click.option("--strict", is_flag=True, help="Exit with status 1 if a row has a problem."),
    click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
    force_option,
    config_option,
)


def count_parameters(command: Callable[..., None]) -> Callable[..., None]:
    for parameter in reversed(_PARAMETERS):
        command = parameter(command)
    return command


def as_keywords(options: dict[str, Any]) -> "CountOptions":
    renamed = {
        "header": not options.pop("no_header"),
        "add_special_tokens": not options.pop("no_special_tokens"),
        "config": options.pop("config_path"),
    }
    return cast("CountOptions", options | renamed)


def takes_standard_output(outputs: list[Path | str | None], *, as_json: bool) -> bool:
    is_taken = "-" in map(str, outputs)
    if is_taken and as_json:
        raise click.UsageError("Standard output cannot hold both the rows and --json.")
    return is_taken


@click.command()
@count_parameters
def count(source: str, paths: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Count the tokens of files, folders or standard input, and name the rows with problems.

    A text file is one row. JSONL, JSON, CSV, TSV, Parquet and Arrow have many. Into a pipe, one
    tokenizer prints just the total.
    """
    from tokplay.api.count import CountJob
    from tokplay.cli.count_report import describe_problems, describe_result
    from tokplay.support.console import echo
    from tokplay_core.datasets.counting import Depth

    is_silent = takes_standard_output([options["rows"]], as_json=as_json)
    is_reported = not is_silent and (as_json or options["also"] or _is_terminal())
    job = CountJob(source, paths_or_pipe(paths), as_keywords(options))
    result, tally = job.run(Depth.QUALITY if is_reported else Depth.LENGTHS)
    if is_reported:
        echo(json.dumps(result) if as_json else describe_result(result, tally))
    elif not is_silent:
        echo(str(next(iter(result["tokenizers"].values()))["tokens"]))
    if not result["passed"]:
        problems = describe_problems(result, tally)
        raise click.ClickException("\n".join(["Some rows have problems.", *problems]))


def _is_terminal() -> bool:
    return sys.stdout.isatty()
