"""What is tokenized. Nothing is repeated to fill a text, since that would flatter every cache."""

import ast
import os
import random
import sysconfig
from pathlib import Path
from pydoc_data.topics import topics

import click

from tests.support import vocabularies

MILLION = 1_000_000
SCALE = float(os.environ.get("TOKPLAY_BENCH_SCALE", 1))
DOCUMENT_BYTES = 4000
RUNS = {
    "letters": "abcdefghijklmnopqrstuvwxyz",
    "Han characters": "".join(map(chr, range(0x4E00, 0x5A00))),
    "spaces": " ",
    "punctuation": "!#$%&()*+,-./:;=?@[]^_{|}~",
}


def english(path):
    text = path.read_text("utf-8") if path else _documentation()
    if len(text) < MILLION:
        raise click.ClickException(f"The English text has {len(text):,} characters of {MILLION:,}.")
    return text


def udhr():
    return "\n".join(map(vocabularies.udhr, vocabularies.udhr_translations()))


def code():
    """A browser keeps ASCII in one byte a character, and its regexes then run twice as fast."""
    files = [path.read_text("utf-8") for path in _library_files()]
    return "".join(filter(str.isascii, files))


def cold_and_warm(text, most_bytes=None):
    """Two lists of documents, dealt in turn: alike in kind, but with no document in common."""
    documents = list(_documents(text))
    pairs = list(zip(documents[::2], documents[1::2], strict=False))
    wanted = min(len(pairs), most_bytes // DOCUMENT_BYTES) if most_bytes else len(pairs)
    count = max(1, int(wanted * min(SCALE, 1)))
    spread = [pairs[n * len(pairs) // count] for n in range(count)]
    return [cold for cold, _ in spread], [warm for _, warm in spread]


def _documents(text):
    lines, size = [], 0
    for line in text.splitlines(keepends=True):
        lines.append(line)
        size += len(line.encode())
        if size >= DOCUMENT_BYTES:
            yield "".join(lines)
            lines, size = [], 0


def random_passages(text, chance):
    """A function that joins a given number of runs of eight words, from anywhere in `text`."""
    words = text.split(" ")
    runs = [" ".join(words[at : at + 8]) for at in range(len(words))]
    return lambda count: " ".join(chance.choices(runs, k=count))


def unbroken_run(kind, length, seed):
    """Another seed gives another text, even of spaces, so no cache knows it."""
    return "".join(random.Random(seed).choices(RUNS[kind], k=length + seed))


def _library_files():
    return sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))


def _documentation():
    """The language reference and the library's docstrings: English that every machine has."""
    documented = ast.Module | ast.ClassDef | ast.FunctionDef
    docstrings = [
        ast.get_docstring(node)
        for path in _library_files()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, documented)
    ]
    return "\n\n".join(dict.fromkeys(filter(None, [*topics.values(), *docstrings])))
