"""`tokplay decode`"""

import json
import os
import re
import sys
from pathlib import Path

import click

from tokplay.cli.options import config_option
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TEXT_CHARACTERS

_MAX_BYTES = 4 * (MAX_TEXT_CHARACTERS + 1)


# Unknown options pass, since a label of -100 looks like one.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("source")
@click.argument("ids", nargs=-1)
@click.option(
    "--file",
    type=click.Path(allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Take the ids from a file, such as a log.",
)
@click.option("--name", metavar="NAME", help="The list to decode, such as labels.")
@click.option("--skip-special-tokens", is_flag=True, help="Leave special tokens out of the text.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array with each row's text.")
@config_option
def decode(
    source: str,
    ids: tuple[str, ...],
    file: Path | None,
    name: str | None,
    skip_special_tokens: bool,
    as_json: bool,
    config_path: Path | None,
) -> None:
    """Turn IDS, a file or standard input back into text, a line for each row.

    The ids may be bare numbers, a list, a printed tensor, JSON or a log.
    """
    from tokplay.api.arguments import open_source
    from tokplay.support.console import echo
    from tokplay_core.pasted.text import marked_text, without_strays

    for argument in (source, *ids):
        if option := re.match(r"--?[a-zA-Z][\w-]*", argument):
            raise click.NoSuchOption(option[0])
    pasted = _choose_rows(_read(ids, file), name)
    _, tokenizer = open_source(source, config_path)
    rows, strays = without_strays(tokenizer, pasted)
    if strays:
        stray = strays[0]
        raise TokplayError(
            f"{source} has no token with the id {stray['id']} (row {stray['row'] + 1:,}, place "
            f"{stray['position'] + 1:,}); its ids end at {tokenizer.vocabulary.id_limit - 1}. "
            "Choose the tokenizer that made the ids."
        )
    texts = [marked_text(tokenizer, row, skip_special_tokens, "replace") for row in rows]
    if as_json:
        click.echo(json.dumps(texts))
    elif sys.stdout.isatty():
        echo("\n".join(texts))
    else:
        click.echo("".join(f"{text}\n" for text in texts).encode(), nl=False)


def _read(ids: tuple[str, ...], file: Path | None) -> str:
    from tokplay.support.inputs import read_standard_input, read_text

    if ids and file is not None:
        raise click.UsageError("Give IDS or --file, not both.")
    if ids:
        # Unlike Path.is_file, isfile does not raise on a long list.
        if not ids[0].isdigit() and os.path.isfile(ids[0]):  # noqa: PTH113
            raise click.UsageError(f"{ids[0]} is a file. To decode the ids in it, use --file.")
        return " ".join(ids)
    if file is not None and str(file) != "-":
        return read_text(file, _MAX_BYTES)
    if file is None and sys.stdin.isatty():
        raise click.UsageError("Give the ids to decode: IDS, or --file FILE.")
    return read_standard_input(_MAX_BYTES)


def _choose_rows(text: str, name: str | None) -> list[list[int]]:
    from tokplay.support.console import say
    from tokplay_core.pasted.ids import find_lists, plain_name

    lists = find_lists(text)
    if not lists:
        raise TokplayError("The input is empty. Give a list of ids, such as [15496, 11].")
    wanted = lists[0].name if name is None else plain_name(name)
    chosen = next((each for each in lists if each.name == wanted), None)
    others = ", ".join(f'"{each.name}"' for each in lists if each is not chosen)
    if chosen is None:
        raise TokplayError(f'The input has no list named "{name}". It has {others}.')
    if others and name is None:
        say(f'Reading "{chosen.name}". For another list, use --name with {others}.')
    if chosen.problem:
        raise TokplayError(chosen.problem)
    return chosen.rows
