"""`tokplay chunk`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from tokplay.cli.options import (
    config_option,
    field_option,
    paths_argument,
    paths_or_pipe,
    special_text_option,
)

if TYPE_CHECKING:
    from tokplay.api.chunk import ChunkOptions

# JSON allows these unescaped, but str.splitlines ends a line at each.
_OTHER_LINE_ENDS = {ord(it): f"\\u{ord(it):04x}" for it in "\x85\u2028\u2029"}


@click.command()
@click.argument("source")
@paths_argument
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="The most tokens in a chunk, special ones included.  [default: the model's own limit]",
)
@click.option(
    "--overlap",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="The most tokens that a chunk repeats from the one before.",
)
@click.option(
    "--markdown/--no-markdown",
    default=None,
    help="Follow headings and code fences.  [default: in Markdown files]",
)
@special_text_option
@field_option
@click.option("--as-text", is_flag=True, help="Take each file as one text, JSON and CSV too.")
@config_option
def chunk(source: str, paths: tuple[Path, ...], config_path: Path | None, **options: Any) -> None:
    """Cut files, folders or standard input into chunks that fit a model.

    Prints a line of JSON for each: {"file", "start", "end", "tokens", "text"}.
    """
    from tokplay.api.chunk import stream_chunks
    from tokplay.support.console import write_exactly

    chosen = cast("ChunkOptions", options | {"config": config_path})
    for piece in stream_chunks(source, paths_or_pipe(paths), chosen):
        line = json.dumps(piece, ensure_ascii=False)
        write_exactly(f"{line.translate(_OTHER_LINE_ENDS)}\n")
