"""What the builder says while it works. It goes to stderr, so that stdout holds only results."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Timer

from rich.console import Console
from rich.text import Text

# Names and messages come from users' files, so nothing in them is read as markup.
console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

_LONG_STEP_SECONDS = 0.3


@contextmanager
def step(title: str) -> Iterator[None]:
    """Show `title` while a step runs: a spinner on a terminal, else a line once it proves long."""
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


def say(message: str) -> None:
    console.print(message)


def warn(message: str) -> None:
    console.print(Text.assemble(("Warning: ", "yellow"), message))


def format_size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"
