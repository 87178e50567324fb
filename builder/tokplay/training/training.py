"""Runs the trainer, and gives the result its byte fallback."""

import json
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, pre_tokenizers, trainers

from tokplay.training.recipe import SPECIAL_TOKENS, UNKNOWN, WORD_START, Recipe
from tokplay.training.stages import blank_tokenizer
from tokplay_core.errors import TokplayError
from tokplay_core.training.trainer import MIN_COUNT

_OPENING_BYTES = 2000
_WAIT_SECONDS = 0.1


def train_tokenizer(lines: Sequence[str], recipe: Recipe, *, show_progress: bool = False) -> str:
    """The text of a tokenizer.json with at most `recipe.vocab_size` entries."""
    tokenizer = blank_tokenizer(recipe)
    _check_size(_smallest_size(tokenizer, lines, recipe), recipe)
    _run(tokenizer, lines, _trainer(recipe, show_progress))
    # WordPiece may need each character twice, with and without ##.
    _check_size(tokenizer.get_vocab_size() + len(recipe.byte_tokens), recipe)
    document = json.loads(tokenizer.to_str())
    if recipe.byte_tokens:
        _add_byte_fallback(document["model"], recipe.byte_tokens)
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")) + "\n"


def is_trained_file(path: Path) -> bool:
    """Whether a file begins as `train_tokenizer`'s do: on one line, with its special tokens."""
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES)
    added = (f'{{"id":{n},"content":"{token}",'.encode() for n, token in enumerate(SPECIAL_TOKENS))
    return opening.startswith(b'{"version":"1.0",') and all(token in opening for token in added)


def _run(tokenizer: Tokenizer, lines: Sequence[str], trainer: trainers.Trainer) -> None:
    """The library never looks for Ctrl+C, so it gets a thread that does not hold up the exit."""
    with ThreadPool(1) as pool:
        training = pool.apply_async(tokenizer.train_from_iterator, (lines, trainer, len(lines)))
        while not training.ready():
            training.wait(_WAIT_SECONDS)  # On Windows, a wait without an end ignores Ctrl+C too.
        training.get()


def _initial_alphabet(recipe: Recipe) -> list[str]:
    if recipe.is_byte_level:
        return list(pre_tokenizers.ByteLevel.alphabet())
    return [WORD_START] if recipe.marks_word_starts else []


def _smallest_size(tokenizer: Tokenizer, lines: Sequence[str], recipe: Recipe) -> int:
    """Every character needs an entry, and the Unigram trainer fails late when there is no room."""
    characters: set[str] = set()
    for line in lines:
        characters.update(
            tokenizer.normalizer.normalize_str(line) if tokenizer.normalizer else line
        )
    words = tokenizer.pre_tokenizer.pre_tokenize_str("".join(characters))
    alphabet = set(_initial_alphabet(recipe)).union(*(word for word, _ in words))
    return len(SPECIAL_TOKENS) + len(recipe.byte_tokens) + len(alphabet)


def _check_size(needed: int, recipe: Recipe) -> None:
    if needed > recipe.vocab_size:
        raise TokplayError(
            f"--vocab-size {recipe.vocab_size} is too small: the corpus's characters and the "
            f"reserved tokens need at least {needed} entries. Choose a larger size."
        )


def _trainer(recipe: Recipe, show_progress: bool) -> trainers.Trainer:
    options: dict[str, Any] = {
        "vocab_size": recipe.vocab_size - len(recipe.byte_tokens),
        "special_tokens": list(SPECIAL_TOKENS),
        "initial_alphabet": _initial_alphabet(recipe),
        "show_progress": show_progress,
    }
    if recipe.model == "unigram":
        return trainers.UnigramTrainer(unk_token=UNKNOWN, **options)
    kind = trainers.BpeTrainer if recipe.model == "bpe" else trainers.WordPieceTrainer
    return kind(min_frequency=MIN_COUNT, **options)


def _add_byte_fallback(model: dict[str, Any], byte_tokens: Sequence[str]) -> None:
    """The trainers add no byte tokens. As special tokens they would vanish on decoding."""
    model["byte_fallback"] = True
    learned = dict(model["vocab"])
    if model["type"] == "Unigram":
        # Scored below any spelling, or the text "<0x41>" would be taken for that byte.
        score = min(learned.values()) * (len(byte_tokens[0]) + 1)
        model["vocab"] += [[token, score] for token in byte_tokens if token not in learned]
    else:
        pieces = dict.fromkeys(
            [*SPECIAL_TOKENS, *byte_tokens, *sorted(learned, key=learned.__getitem__)]
        )
        model["vocab"] = {piece: number for number, piece in enumerate(pieces)}
