"""`tokplay encode`"""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

import tokplay
from tokplay.cli.options import config_option
from tokplay_core.formats.files import decode_text
from tokplay_core.limits import MAX_TEXT_CHARACTERS

# UTF-8, UTF-16 and UTF-32 all take at most four bytes for a character, or for the byte order mark.
_MAX_BYTES = 4 * (MAX_TEXT_CHARACTERS + 1)


@click.command()
@click.argument("source")
@click.argument("text", required=False)
@click.option(
    "--file",
    type=click.Path(allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Take the text from a file, line ends as they are.",
)
@click.option("--json", "as_json", is_flag=True, help='Print {"ids", "tokens", "offsets"}.')
@config_option
def encode(
    source: str, text: str | None, file: Path | None, as_json: bool, config_path: Path | None
) -> None:
    """Tokenize TEXT, a file or standard input."""
    from tokplay.inputs import read_standard_input, read_text

    if text is not None and file is not None:
        raise click.UsageError("Give TEXT or --file, not both.")
    if text is None and file is None and sys.stdin.isatty():
        raise click.UsageError("Give the text to encode: TEXT, or --file FILE.")
    if file is not None and str(file) != "-":
        text = read_text(file, _MAX_BYTES)
    elif text is None:
        text = read_standard_input(_MAX_BYTES)
    elif re.search("[\udc80-\udcff]", text):  # Bytes that the locale's encoding could not read.
        text = decode_text(os.fsencode(text), "TEXT")

    encoding = tokplay.load(source, config=config_path).encode(text)
    if as_json:
        click.echo(json.dumps({key: encoding[key] for key in ("ids", "tokens", "offsets")}))
    else:
        click.echo("\n".join(_table(encoding, len(text))))


def _table(encoding: Mapping[str, Any], characters: int) -> Iterator[str]:
    yield f"{'ID':>7}  {'OFFSETS':<15}  TOKEN"
    for number, token, (start, end) in zip(
        encoding["ids"], encoding["tokens"], encoding["offsets"], strict=True
    ):
        yield f"{number:>7}  {f'{start}-{end}':<15}  {_visible(token)}"
    count = len(encoding["ids"])
    compression = f"{characters / count:.3f}" if count and characters else "0"
    yield f"Tokens: {count:,}  Characters: {characters:,}  Compression: {compression}"


def _visible(token: str) -> str:
    """Control characters in a vocabulary must not reach the terminal."""
    return token if token.isprintable() and token == token.strip() else repr(token)
