"""`tokplay.train`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from tokplay.api.arguments import StrPath, StrPaths, as_names, as_paths
from tokplay.corpus import find_files
from tokplay.support.console import console, say, step, warn
from tokplay.support.outputs import OutputFile
from tokplay.training.corpus import TOO_SMALL_TO_MEASURE, corpus_texts
from tokplay.training.recipe import Recipe
from tokplay.training.training import is_trained_file, train_tokenizer
from tokplay_core.codec import Codec
from tokplay_core.formats.tokenizer_json import read_tokenizer_json
from tokplay_core.quality import Figures, measure
from tokplay_core.training.corpus import split_corpus


class HeldOutQuality(TypedDict):
    lines: int
    words: int
    quality: Figures


class TrainReport(TypedDict):
    output: str
    vocab_size: int
    held_out: HeldOutQuality | None
    notes: list[str]


def train(
    corpus: StrPaths,
    output: StrPath,
    *,
    vocab_size: int = Recipe.vocab_size,
    model: str = Recipe.model,
    pre_tokenizer: str = Recipe.pre_tokenizer,
    normalizer: str = Recipe.normalizer,
    fields: str | Sequence[str] = (),
    force: bool = False,
) -> TrainReport:
    """Do what `tokplay train` does, and return its report."""
    recipe, paths = Recipe(vocab_size, model, pre_tokenizer, normalizer), as_paths(corpus)
    file = OutputFile(
        Path(output),
        "-o",
        "a tokenizer",
        inputs=find_files(paths),
        force=force,
        looks_earlier=is_trained_file,
    )
    with step("Reading the corpus"):
        texts = corpus_texts(paths, as_names(fields))
        training, held_out = split_corpus(texts, keep_line_ends=recipe.is_byte_level)

    say(f"Training {recipe.model} on {len(training):,} lines...")
    trained = train_tokenizer(training, recipe, show_progress=console.is_terminal)
    file.write(trained.encode())
    codec = Codec(read_tokenizer_json(trained, str(output)))

    notes = [] if held_out else [TOO_SMALL_TO_MEASURE]
    if codec.size < vocab_size:
        notes.append(
            f"The corpus yields only {codec.size:,} of {vocab_size:,} entries. Add more text."
        )
    for note in notes:
        warn(note)
    return {
        "output": str(output),
        "vocab_size": codec.size,
        "held_out": _measure(codec, held_out) if held_out else None,
        "notes": notes,
    }


def _measure(codec: Codec, lines: list[str]) -> HeldOutQuality:
    with step("Measuring"):
        quality = measure(codec, lines)
    return {"lines": len(lines), "words": quality.words, "quality": quality.figures(codec)}
