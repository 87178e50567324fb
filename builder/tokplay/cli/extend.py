"""`tokplay extend`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tokplay.cli import options

if TYPE_CHECKING:
    from tokplay.api.extend import ExtendReport, NewEntry

_SHOWN_AT_EACH_END = 8


@click.command()
@click.argument("source")
@options.corpus_argument
@click.option("--add", required=True, type=int, metavar="N", help="How many entries to add.")
@options.tokenizer_folder_option
@click.option(
    "--keep-marks",
    is_flag=True,
    help="Edit the split pattern, so that the script's vowel signs stay with their letters.",
)
@click.option(
    "--script",
    multiple=True,
    metavar="NAME",
    help="The script of the new entries. May be repeated.  [default: the corpus's main script]",
)
@options.field_option
@options.config_option
@options.force_option
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def extend(as_json: bool, config_path: Path | None, **arguments: Any) -> None:
    """Continue a BPE's training on a corpus. Every old id is kept."""
    from tokplay.api import extend as api
    from tokplay.support.console import echo

    report = api.extend(config=config_path, **arguments)
    echo(json.dumps(report) if as_json else "\n".join(_lines(report)))


def _lines(report: "ExtendReport") -> list[str]:
    entries, scripts = report["entries"], report["scripts"]
    lines = [
        f"Wrote {report['output']}: {len(entries):,} new {', '.join(scripts)} entries, "
        f"with the ids {entries[0]['id']:,} to {entries[-1]['id']:,}.",
        f"  First: {_quoted(entries[:_SHOWN_AT_EACH_END])}",
    ]
    if rest := entries[_SHOWN_AT_EACH_END:]:
        lines.append(f"  Last:  {_quoted(rest[-_SHOWN_AT_EACH_END:])}")
    lines.append("Every old id is kept, and text in other scripts gets the same ids.")
    if "Latin" in scripts:
        share = report["english_changed_share"]
        lines.append(f"Of the words in a sample of ordinary English, {share:.1%} get other ids.")
    if held_out := report["held_out"]:
        lines.append(f"Tokens per word on {held_out['lines']:,} held-out lines:")
        for point in held_out["curve"]:
            label = f"{point['entries']:,} new entries" if point["entries"] else "Before"
            lines.append(f"  {label:<22}{point['tokens_per_word']:>7.2f}")
    rows = report["embedding_rows"]
    return [*lines, f"The embedding matrix needs {rows:,} rows. embedding_map.json fills them."]


def _quoted(entries: "list[NewEntry]") -> str:
    return " ".join('"{}"'.format(entry["text"].replace("\n", "\\n")) for entry in entries)
