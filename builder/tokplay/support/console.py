"""All that the builder prints. Progress and warnings go to stderr, and results to stdout."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Timer

import click
from rich.console import Console
from rich.text import Text

# Names and messages come from users' files, so nothing in them is read as markup.
console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

_LONG_STEP_SECONDS = 0.3
# Control characters but tab and line feed, and those that reorder the rest of a line.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with escapes in place of the characters that a terminal would act on."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


@contextmanager
def step(title: str) -> Iterator[None]:
    """Show `title` while a step runs: a spinner on a terminal, else a line once it proves long."""
    title = printable(title)
    started = time.monotonic()
    announcement = Timer(_LONG_STEP_SECONDS, console.print, [f"{title}..."])
    if not console.is_terminal:
        announcement.start()
    try:
        with console.status(Text(title)) if console.is_terminal else nullcontext():
            yield
    finally:
        announcement.cancel()
    seconds = time.monotonic() - started
    if console.is_terminal and seconds >= _LONG_STEP_SECONDS:
        console.print(f"{title} ({seconds:.1f} s)", style="dim")


def echo(result: str = "") -> None:
    """Print a result, on stdout."""
    click.echo(printable(result))


def write_exactly(text: str) -> None:
    """A pipe gets the text as it is, since one more line break would be one more token."""
    if sys.stdout.isatty():
        echo(text.removesuffix("\n"))
    else:
        click.echo(text.encode(errors="replace"), nl=False)


def say(message: str) -> None:
    console.print(printable(message))


def warn(message: str) -> None:
    console.print(Text.assemble(("Warning: ", "yellow"), printable(message)))


def format_size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
