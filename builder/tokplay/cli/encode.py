"""`tokplay encode`"""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokplay.cli.options import config_option, special_tokens_option
from tokplay_core.encoding import Encoding
from tokplay_core.limits import MAX_TEXT_CHARACTERS
from tokplay_core.parsing import decode_text

if TYPE_CHECKING:
    from tokplay_core.codec import Codec

# UTF-8, UTF-16 and UTF-32 all take at most four bytes for a character, or for the byte order mark.
_MAX_BYTES = 4 * (MAX_TEXT_CHARACTERS + 1)
# The output is written in slices: as objects, millions of tokens would take gigabytes.
_SLICE_TOKENS = 50_000
_TOKEN_WIDTH = 20


@click.command()
@click.argument("source")
@click.argument("text", required=False)
@click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Take the text from a file, line ends as they are.",
)
@click.option("--json", "as_json", is_flag=True, help='Print {"ids", "tokens", "offsets"}.')
@special_tokens_option
@config_option
def encode(
    source: str,
    text: str | None,
    files: tuple[Path, ...],
    as_json: bool,
    no_special_tokens: bool,
    config_path: Path | None,
) -> None:
    """Tokenize TEXT, a file or standard input. For just the number, see `tokplay count`."""
    from tokplay.api.arguments import open_source

    text = _given_text(text, files)
    _, tokenizer = open_source(source, config_path)
    encoding = tokenizer.encoding(text, add_special_tokens=not no_special_tokens)
    for part in _json(tokenizer, encoding) if as_json else _table(tokenizer, encoding, text):
        click.echo(part, nl=False)


def _given_text(text: str | None, files: Sequence[Path]) -> str:
    from tokplay.support.console import warn
    from tokplay.support.inputs import read_standard_input, read_text

    if len(files) > 1:
        raise click.UsageError(
            "encode takes one --file. To count several, run: tokplay count SOURCE FILE..."
        )
    if text is not None and files:
        raise click.UsageError("Give TEXT or --file, not both.")
    if text is None and not files and sys.stdin.isatty():
        raise click.UsageError("Give the text to encode: TEXT, or --file FILE.")
    if files and str(files[0]) != "-":
        return read_text(files[0], _MAX_BYTES)
    if text is None:
        return read_standard_input(_MAX_BYTES)
    # Unlike Path.is_file, isfile does not raise on a long text.
    if os.path.isfile(text):  # noqa: PTH113
        warn(f"Encoding the name itself. For the file's text, use --file {text}")
    if re.search("[\udc80-\udcff]", text):  # Bytes that the locale's encoding could not read.
        return decode_text(os.fsencode(text), "TEXT")
    return text


def _slices(encoding: Encoding) -> Iterator[Encoding]:
    for first in range(0, len(encoding), _SLICE_TOKENS):
        yield encoding.slice(first, first + _SLICE_TOKENS)


def _json(tokenizer: "Codec", encoding: Encoding) -> Iterator[str]:
    def items(column: Callable[[Encoding], Sequence[object]]) -> Iterator[str]:
        for number, part in enumerate(_slices(encoding)):
            yield ", " * bool(number) + json.dumps(column(part))[1:-1]

    yield '{"ids": ['
    yield from items(lambda part: part.ids.tolist())
    yield '], "tokens": ['
    yield from items(tokenizer.spell)
    yield '], "offsets": ['
    yield from items(lambda part: list(zip(part.starts, part.ends, strict=True)))
    yield "]}\n"


def _table(tokenizer: "Codec", encoding: Encoding, text: str) -> Iterator[str]:
    # Beyond ASCII a token's spelling can be unreadable: GPT-2 writes ನ as à²¨.
    describe = _spelling_only if text.isascii() else _with_text(tokenizer, text)
    heading = "TOKEN" if text.isascii() else f"{'TOKEN':<{_TOKEN_WIDTH}}  TEXT"
    yield f"{'ID':>7}  {'OFFSETS':<15}  {heading}\n"
    for part in _slices(encoding):
        rows = zip(part.ids, tokenizer.spell(part), part.starts, part.ends, strict=True)
        yield "".join(
            f"{token_id:>7}  {f'{start}-{end}':<15}  {describe(token, token_id, start, end)}\n"
            for token_id, token, start, end in rows
        )
    count, characters = len(encoding), len(text)
    compression = f"{characters / count:.3f}" if count and characters else "0"
    yield f"Tokens: {count:,}  Characters: {characters:,}  Compression: {compression}\n"


def _spelling_only(token: str, *_: int) -> str:
    return _visible(token)


def _with_text(tokenizer: "Codec", text: str) -> Callable[..., str]:
    from rich.cells import cell_len

    kind = cache(tokenizer.vocabulary.kind)

    def describe(token: str, token_id: int, start: int, end: int) -> str:
        token = _visible(token)
        if start == end:
            return token
        padding = " " * (_TOKEN_WIDTH - cell_len(token))
        remark = " (part)" if kind(token_id) == "byte" else ""
        return f"{token}{padding}  {_visible(text[start:end])}{remark}"

    return describe


def _visible(token: str) -> str:
    """Control characters in a vocabulary must not reach the terminal."""
    return token if token.isprintable() and token == token.strip() else repr(token)
