"""`tokplay train`"""

import json
from pathlib import Path
from typing import Any

import click

from tokplay.cli.options import corpus_argument, field_option, force_option
from tokplay.training.recipe import MODELS, NORMALIZERS, PRE_TOKENIZERS, Recipe
from tokplay_core.limits import MAX_TOKEN_ID


@click.command(context_settings={"show_default": True})
@corpus_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The tokenizer.json to write, under any name, or - for standard output.",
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
@force_option
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def train(as_json: bool, output: Path, **arguments: Any) -> None:
    """Train a tokenizer on text files, datasets, or the .txt and .md files in folders."""
    from tokplay.api import train as api
    from tokplay.support.console import echo, say
    from tokplay_core.quality import describe

    is_piped = output == Path("-")
    if as_json and is_piped:
        raise click.UsageError("--json and -o - would both write to standard output. Drop one.")
    report = api.train(output=output, **arguments)
    if as_json:
        echo(json.dumps(report))
        return
    tell = say if is_piped else echo
    tell(f"Wrote {'the tokenizer' if is_piped else output}: {report['vocab_size']:,} entries.")
    if held_out := report["held_out"]:
        tell(f"On {held_out['lines']:,} held-out lines ({held_out['words']:,} words):")
        for label, figure in describe(held_out["quality"]).items():
            tell(f"  {label:<24}{figure:>7}")
