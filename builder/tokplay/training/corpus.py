"""A corpus as lines, with a part set aside for measuring."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokplay.corpus import read_texts
from tokplay_core.unicode.text import accept_text

TEXT_SUFFIXES = (".txt", ".md")
HELD_OUT_ONE_IN = 20

# A line without its end, or entries would be spent on pieces with a newline. A long one is cut,
# at a space if it has one, so that a file of one line has a part to hold out too.
_PASSAGE = re.compile(r"[^\r\n]{1,1000}(?!\S)|[^\r\n]{1000}")


@dataclass(frozen=True)
class Corpus:
    training: list[str]
    held_out: list[str]


def read_corpus(paths: Sequence[Path], fields: Sequence[str] = ()) -> Corpus:
    training: list[str] = []
    held_out: list[str] = []
    for row in read_texts(paths, fields=fields, suffixes=TEXT_SUFFIXES):
        for passage in _PASSAGE.findall("\n".join(map(accept_text, row.texts))):
            if line := passage.rstrip():
                # Chosen by content, so that no line is on both sides, whatever the files' order.
                is_held_out = zlib.crc32(line.encode()) % HELD_OUT_ONE_IN == 0
                (held_out if is_held_out else training).append(line)
    return Corpus(training, held_out) if training else Corpus(held_out, [])
