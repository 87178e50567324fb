"""Reads text files and folders, and sets a part aside for measuring."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tokplay.support.console import say
from tokplay.support.inputs import read_text
from tokplay_core.errors import TokplayError
from tokplay_core.parsing import refuse_stand_ins

MAX_FILE_BYTES = 500_000_000
TEXT_SUFFIXES = (".txt", ".md")
HELD_OUT_ONE_IN = 20
_MARKUP_SUFFIXES = (".md", ".htm", ".html", ".xml")

# A line without its end, or entries would be spent on pieces with a newline. A long one is cut,
# at a space if it has one, so that a file of one line has a part to hold out too.
_PASSAGE = re.compile(r"[^\r\n]{1,1000}(?!\S)|[^\r\n]{1000}")


@dataclass(frozen=True)
class Corpus:
    training: list[str]
    held_out: list[str]


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named and the text files in the folders named, each once."""
    files = [file for path in paths for file in (_text_files(path) if path.is_dir() else [path])]
    return list({file.resolve(): file for file in files}.values())


def read_corpus(files: Sequence[Path]) -> Corpus:
    training: list[str] = []
    held_out: list[str] = []
    for file in files:
        for passage in _PASSAGE.findall(_read(file)):
            if line := passage.rstrip():
                # Chosen by content, so that no line is on both sides, whatever the files' order.
                is_held_out = zlib.crc32(line.encode()) % HELD_OUT_ONE_IN == 0
                (held_out if is_held_out else training).append(line)
    if not training and not held_out:
        where = files[0] if len(files) == 1 else f"any of the {len(files)} files"
        raise TokplayError(f"There is no text in {where}. Give files with text to learn from.")
    return Corpus(training, held_out) if training else Corpus(held_out, [])


def _read(file: Path) -> str:
    text = read_text(file, MAX_FILE_BYTES)
    if "\0" in text:
        raise TokplayError(f"{file} is a binary file. Train on text files.")
    if text.strip() and file.suffix.lower() not in _MARKUP_SUFFIXES:
        refuse_stand_ins(text, str(file))
    return text


def _text_files(folder: Path) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    ]
    files = [path for path in visible if path.suffix.lower() in TEXT_SUFFIXES]
    kinds = " or ".join(TEXT_SUFFIXES)
    if not files:
        raise TokplayError(f"{folder} holds no {kinds} file. Name other text files one by one.")
    if len(files) < len(visible):
        say(
            f"Reading the {len(files):,} of {len(visible):,} files in {folder} that end in {kinds}."
        )
    return files
