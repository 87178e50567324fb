"""`tokplay diff`"""

import json
from pathlib import Path

import click

from tokplay.cli.check import all_option, corpus_option
from tokplay.cli.options import config_option, field_option


@click.command()
@click.argument("old")
@click.argument("new")
@corpus_option
@field_option
@all_option
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help='Print {"verdict", "added", "removed", "moved", "changed"}.',
)
@config_option
def diff(
    old: str,
    new: str,
    corpus: tuple[Path, ...],
    fields: tuple[str, ...],
    in_full: bool,
    as_json: bool,
    config_path: Path | None,
) -> None:
    """Show what changed between two tokenizers.

    Says first whether a model trained with OLD can use NEW. Exits with status 1 if NEW gives the
    same input other ids, unless added entries are the cause.
    """
    import tokplay
    from tokplay.health.report import describe_difference
    from tokplay.support.console import echo

    compared = tokplay.diff(old, new, corpus=corpus, fields=fields, config=config_path)
    if as_json:
        echo(json.dumps(compared))
    else:
        echo("\n".join(describe_difference(old, new, compared, in_full=in_full)))
    if compared["verdict"]["answer"] == "no":
        raise click.exceptions.Exit(1)
