"""Options that several commands share."""

import sys
from pathlib import Path

import click

config_option = click.option(
    "-c",
    "--config",
    "config_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The config file.  [default: tokplay.toml, if it exists]",
)

field_option = click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="NAME",
    help="The field or column of the corpus that holds the text. May be repeated.",
)

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="site",
    show_default=True,
    metavar="FOLDER",
    help="Where the site goes.",
)

force_option = click.option(
    "--force", is_flag=True, help="Replace a file that is not an earlier output of the same kind."
)

special_tokens_option = click.option(
    "--no-special-tokens",
    is_flag=True,
    help="Leave out the tokens that are added around a text, such as [CLS] and [SEP].",
)

special_text_option = click.option(
    "--special-tokens",
    type=click.Choice(["allow", "split", "refuse"]),
    help="Whether text such as <|endoftext|> is that token, plain text or an error.",
)

corpus_argument = click.argument(
    "corpus", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="CORPUS..."
)

tokenizer_folder_option = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Where the new tokenizer goes.",
)

paths_argument = click.argument(
    "paths", nargs=-1, type=click.Path(allow_dash=True, path_type=Path), metavar="[PATH...]"
)


def paths_or_pipe(paths: tuple[Path, ...]) -> tuple[Path, ...]:
    if not paths and sys.stdin.isatty():
        raise click.UsageError("Give the files or folders to read, or pipe them in.")
    return paths or (Path("-"),)
