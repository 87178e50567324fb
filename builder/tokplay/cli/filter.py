"""`tokplay filter`"""

import json
from pathlib import Path
from typing import Any

import click

from tokplay.cli.count import as_keywords, count_parameters, takes_standard_output
from tokplay.cli.options import paths_or_pipe

_OUTPUT = click.Path(allow_dash=True)


@click.command("filter")
@click.option(
    "-o",
    "--output",
    required=True,
    type=_OUTPUT,
    metavar="FILE",
    help="Where the rows with no problem go. For several splits, a folder.",
)
@click.option("--rejected", type=_OUTPUT, metavar="FILE", help="Where the other rows go.")
@count_parameters
def filter_rows(
    source: str,
    paths: tuple[Path, ...],
    output: str,
    rejected: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Write the rows in which `tokplay count` finds no problem, unchanged and in order."""
    from tokplay.api.filter import filter
    from tokplay.support.console import echo, say
    from tokplay_core.spelling import plural

    is_silent = takes_standard_output([output, rejected, options["rows"]], as_json=as_json)
    result = filter(source, paths_or_pipe(paths), output, rejected=rejected, **as_keywords(options))
    told = f"Kept {plural(result['kept'], 'row')}, and dropped {result['dropped']:,}."
    (say if is_silent else echo)(json.dumps(result) if as_json else told)
    if options["strict"] and result["dropped"]:
        raise click.exceptions.Exit(1)
