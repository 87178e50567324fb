"""`tokplay train`"""

from pathlib import Path
from typing import Any

import click

from tokplay.cli.options import field_option
from tokplay.training.recipe import MODELS, NORMALIZERS, PRE_TOKENIZERS, Recipe
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TOKEN_ID


@click.command(context_settings={"show_default": True})
@click.argument(
    "corpora", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="CORPUS..."
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="The tokenizer.json to write, under any name.",
)
@click.option(
    "--vocab-size",
    default=Recipe.vocab_size,
    type=click.IntRange(1, MAX_TOKEN_ID),
    metavar="N",
    help="The total number of entries, including special and byte tokens.",
)
@click.option("--model", default=Recipe.model, type=click.Choice(MODELS, case_sensitive=False))
@click.option(
    "--pre-tokenizer",
    default=Recipe.pre_tokenizer,
    type=click.Choice(PRE_TOKENIZERS, case_sensitive=False),
)
@click.option(
    "--normalizer", default=Recipe.normalizer, type=click.Choice(NORMALIZERS, case_sensitive=False)
)
@field_option
def train(corpora: tuple[Path, ...], output: Path, fields: tuple[str, ...], **choices: Any) -> None:
    """Train a tokenizer on text files, datasets, or the .txt and .md files in folders."""
    from tokplay.corpus import find_files
    from tokplay.support.cache import write_atomically
    from tokplay.support.console import console, echo, say, step, warn
    from tokplay.training.corpus import read_corpus
    from tokplay.training.training import train_tokenizer
    from tokplay_core.codec import Codec
    from tokplay_core.formats.tokenizer_json import read_tokenizer_json
    from tokplay_core.quality import describe, measure

    recipe = Recipe(**choices)
    files = find_files(corpora)
    if output.resolve() in map(Path.resolve, files):
        raise TokplayError(f"{output} is part of the corpus. Choose another file for -o.")
    with step("Reading the corpus"):
        corpus = read_corpus(corpora, fields)

    say(f"Training {recipe.model} on {len(corpus.training):,} lines...")
    trained = train_tokenizer(corpus.training, recipe, show_progress=console.is_terminal)
    write_atomically(output, trained.encode())
    tokenizer = Codec(read_tokenizer_json(trained, str(output)))
    size = tokenizer.size
    echo(f"Wrote {output}: {size:,} entries.")
    if size < recipe.vocab_size:
        warn(f"The corpus yields only {size:,} of {recipe.vocab_size:,} entries. Add more text.")

    if not corpus.held_out:
        warn("The corpus is too small for a held-out part, so nothing was measured.")
        return
    with step("Measuring"):
        quality = measure(tokenizer, corpus.held_out)
    echo(f"On {len(corpus.held_out):,} held-out lines ({quality.words:,} words):")
    for label, figure in describe(quality.figures(tokenizer)).items():
        echo(f"  {label:<24}{figure:>7}")
