"""`tokplay verify`"""

import json
from pathlib import Path

import click

import tokplay
from tokplay.cli.options import config_option, field_option
from tokplay_core.errors import TokplayError

_LEADS = {"passed": "", "skipped": "skipped. ", "failed": "FAILED. "}


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Check the texts of this file or folder too. May be repeated.",
)
@field_option
@click.option("--json", "as_json", is_flag=True, help='Print {"passed", "tokenizers"}.')
@config_option
def verify(
    sources: tuple[str, ...],
    corpora: tuple[Path, ...],
    fields: tuple[str, ...],
    as_json: bool,
    config_path: Path | None,
) -> None:
    """Check tokplay's results against each tokenizer's reference library."""
    from tokplay.support.console import echo

    result = tokplay.verify(sources, corpus=corpora, fields=fields, config=config_path)
    outcomes = result["tokenizers"]
    lines = (f"{name}: {_LEADS[it['status']]}{it['message']}" for name, it in outcomes.items())
    echo(json.dumps(result) if as_json else "\n".join(lines))
    tried = [it["status"] for it in outcomes.values() if it["status"] != "skipped"]
    if not result["passed"]:
        raise TokplayError(
            f"Verification failed for {tried.count('failed')} of {len(tried)} tokenizers."
            if tried
            else "Nothing was verified: every tokenizer was skipped."
        )
