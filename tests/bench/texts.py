"""What is tokenized. Nothing is repeated to fill a text, since that would flatter every cache."""

import ast
import random
import sysconfig
from pathlib import Path
from pydoc_data.topics import topics

import click

from tests.support import vocabularies

MILLION = 1_000_000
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
    return text[:MILLION]


def udhr():
    return "\n".join(map(vocabularies.udhr, vocabularies.UDHR_LANGUAGES))


def code(*, only_ascii=True):
    """A browser keeps ASCII in one byte a character, and its regexes then run twice as fast."""
    files = [path.read_text("utf-8") for path in _library_files()]
    return "".join(sorted(files, key=lambda file: file.isascii() != only_ascii))[: MILLION // 2]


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
