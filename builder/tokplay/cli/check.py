"""`tokplay check`"""

import json
from pathlib import Path

import click

from tokplay.cli.options import config_option, field_option

corpus_option = click.option(
    "--corpus",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="PATH",
    help="A sample of your data to try too: text, a dataset or a folder. May be repeated.",
)
all_option = click.option(
    "--all", "in_full", is_flag=True, help="Print long lists whole, and not only their start."
)


@click.command()
@click.argument("source")
@corpus_option
@field_option
@click.option("--strict", is_flag=True, help="Exit with status 1 on a warning too.")
@click.option(
    "--ignore", multiple=True, metavar="CODE", help="Leave out a finding. May be repeated."
)
@all_option
@click.option("--json", "as_json", is_flag=True, help='Print {"passed", "findings": [...]}.')
@config_option
def check(
    source: str,
    corpus: tuple[Path, ...],
    fields: tuple[str, ...],
    strict: bool,
    ignore: tuple[str, ...],
    in_full: bool,
    as_json: bool,
    config_path: Path | None,
) -> None:
    """Look for defects in a tokenizer. Exits with status 1 on an error."""
    import tokplay
    from tokplay.health.report import describe_findings
    from tokplay.support.console import echo

    checked = tokplay.check(
        source, corpus=corpus, fields=fields, ignore=ignore, strict=strict, config=config_path
    )
    echo(json.dumps(checked) if as_json else "\n".join(describe_findings(checked, in_full=in_full)))
    if not checked["passed"]:
        raise click.exceptions.Exit(1)
