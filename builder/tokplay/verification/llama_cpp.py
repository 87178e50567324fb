"""Compare a GGUF's ids with those of the user's own llama.cpp. Only `tokplay verify` does."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from tokplay.references.base import LibraryError
from tokplay.verification.cases import hard_texts
from tokplay.verification.compare import MismatchError, describe
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.gguf import REFERENCE
from tokplay_core.formats.gguf.header import Header

PROGRAM = "llama-tokenize"
_CHARACTERS_PER_RUN = 1_000_000
_SHOWN_CHARACTERS = 20


class NoProgramError(TokplayError):
    """llama.cpp is not installed."""


def check_gguf(tokenizer: Codec, header: Header, texts: Sequence[str]) -> int:
    """Check the built-in texts and `texts`, and return how many those were."""
    if not (program := shutil.which(PROGRAM)):
        raise NoProgramError(f"A GGUF is checked against llama.cpp. Put its {PROGRAM} on PATH.")
    added = [token.content for token in tokenizer.pipeline.added.tokens]
    cases = list(dict.fromkeys([*hard_texts(added), *texts]))
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "vocabulary.gguf")
        model.write_bytes(header.without_tensors())
        compare_ids(tokenizer, [program, "--model", str(model)], cases)
    return len(cases)


def compare_ids(
    tokenizer: Codec, command: list[str], texts: Sequence[str], special_tokens: str = "allow"
) -> None:
    options = ["--no-bos"] + ["--no-parse-special"] * (special_tokens == "split")
    # Each run loads the vocabulary, so many texts share one, with a special token between them.
    for text in _joined(texts, min(tokenizer.pipeline.added.special, default="\n")):
        ours = tokenizer.body(text, special_tokens=special_tokens)
        theirs = run_program([*command, *options], text)
        if ours.ids.tolist() != theirs:
            pairs = zip(ours.ids, theirs, ours.starts, strict=False)
            at = next((start for our, their, start in pairs if our != their), len(text))
            excerpt = text[max(at - _SHOWN_CHARACTERS, 0) : at + _SHOWN_CHARACTERS]
            raise MismatchError(
                f"tokplay, which follows llama.cpp {REFERENCE['version']}, differs from "
                f"{command[0]} in the middle of {excerpt!r}.\n"
                + describe("ids", ours.ids.tolist(), theirs, "llama.cpp")
            )


def run_program(command: list[str], text: str) -> list[int]:
    arguments = [*command, "--stdin", "--no-escape", "--ids"]
    try:
        done = subprocess.run(arguments, input=text.encode(), capture_output=True, check=True)
        ids: list[int] = json.loads(done.stdout)
    except subprocess.CalledProcessError as error:
        said = " ".join(error.stderr.decode(errors="replace").splitlines()[-3:])
        raise LibraryError(f"{PROGRAM} failed with status {error.returncode}: {said}") from error
    except (OSError, ValueError) as error:
        raise LibraryError(f"{PROGRAM} gave no ids: {error}") from error
    return ids


def _joined(texts: Sequence[str], separator: str) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and size + len(text) > _CHARACTERS_PER_RUN:
            yield separator.join(batch)
            batch, size = [], 0
        batch.append(text)
        size += len(text) + len(separator)
    yield separator.join(batch)
