"""`tokplay prune`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tokplay.cli import options

if TYPE_CHECKING:
    from tokplay.api.prune import Change, PruneReport

_LISTED_SCRIPTS = 6
_LISTED_CHARACTERS = 10


@click.command()
@click.argument("source")
@options.corpus_argument
@options.tokenizer_folder_option
@click.option(
    "--vocab-size",
    type=int,
    metavar="N",
    help="How many entries to keep.  [default: all that the corpus needs]",
)
@options.field_option
@options.config_option
@options.force_option
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def prune(as_json: bool, config_path: Path | None, **arguments: Any) -> None:
    """Remove the entries that a corpus does not need, from a BPE, Unigram or WordPiece."""
    from tokplay.api import prune as api
    from tokplay.support.console import echo

    report = api.prune(config=config_path, **arguments)
    echo(json.dumps(report) if as_json else "\n".join(_lines(report)))


def _lines(report: "PruneReport") -> list[str]:
    size, rows = report["vocab_size"], report["embedding_rows"]
    lines = [
        f"Wrote {report['output']}: {size['after']:,} of {size['before']:,} entries are left.",
        f"Tokens in the corpus: {_change(report['corpus_tokens'])}",
        f"Tokens in a sample of ordinary English: {_change(report['english_tokens'])}",
        *_losses(report["lost_characters"]),
    ]
    ids = report["special_ids"].items()
    if moved := [f"{role} is now {it['after']}" for role, it in ids if it["after"] != it["before"]]:
        lines.append(f"Update the special ids in the model's config: {', '.join(moved)}.")
    return [*lines, f"The embedding matrix needs {rows:,} rows. embedding_map.json fills them."]


def _change(tokens: "Change") -> str:
    before, after = tokens["before"], tokens["after"]
    if before == after:
        return f"{after:,}, as before"
    return f"{before:,} before, {after:,} now ({after / before - 1:+.1%})"


def _losses(lost: dict[str, str]) -> list[str]:
    if not lost:
        return ["All text that could be encoded still can."]
    lines = [f"{sum(map(len, lost.values())):,} characters can no longer be encoded:"]
    for script, characters in list(lost.items())[:_LISTED_SCRIPTS]:
        sample = " ".join([*filter(str.isprintable, characters)][:_LISTED_CHARACTERS])
        lines.append(f"  {script:<14}{len(characters):>6,}  {sample}")
    if len(lost) > _LISTED_SCRIPTS:
        lines.append("  --json lists them all.")
    return lines
