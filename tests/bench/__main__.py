"""Measure tokplay against other tokenizers: `python -m tests.bench --help`."""

import os
import tempfile
import time
from pathlib import Path

import click

from tests.bench import (
    browser,
    chats,
    datasets,
    health,
    keystrokes,
    machine,
    memory,
    native,
    rebuild,
    scaling,
    startup,
    training,
)
from tests.bench.figures import Figure, Speed
from tests.bench.running import print_rows
from tests.bench.stage import Stage
from tests.support.vocabularies import TIKTOKEN_CACHE, seed_tiktoken_cache

# Each table's title, its kind of row, and its parts: functions from a stage to rows.
TABLES = {
    "On CPython": (Speed, {"native-o200k": native.o200k, "native-gemma": native.gemma}),
    "In the browser": (
        Speed,
        {"browser-o200k": browser.o200k, "browser-models": browser.other_models},
    ),
    "The page": (
        Figure,
        {
            "bytes": startup.transferred,
            "boot": startup.boot,
            "keystroke": keystrokes.measure,
            "memory": memory.measure,
            "count-tab": datasets.tab,
        },
    ),
    "Commands": (
        Figure,
        {"chats": chats.measure, "count": datasets.command, "health": health.measure},
    ),
}
SLOW_TABLES = {
    "Training": (Figure, {"train": training.measure, "train-tab": training.tab}),
    "Growth and rebuilds": (
        Figure,
        {
            "scaling": scaling.measure,
            "memory-growth": memory.growth,
            "count-memory": datasets.memory,
            "encode-memory": datasets.encode_memory,
            "rebuild": rebuild.measure,
        },
    ),
}


def names_in(tables):
    return [name for _, parts in tables.values() for name in parts]


@click.command(
    epilog=f"The usual parts are {', '.join(names_in(TABLES))}. "
    f"These run only when named: {', '.join(names_in(SLOW_TABLES))}."
)
@click.argument(
    "chosen", nargs=-1, metavar="[PART]...", type=click.Choice(names_in(TABLES | SLOW_TABLES))
)
@click.option(
    "--english",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="English prose, 1,000,000 characters or more. Default: Python's own documentation.",
)
@click.option(
    "--kannada",
    type=click.Path(exists=True, path_type=Path),
    help="A Kannada corpus of about 75,000 words. Default: words made up from the UDHR's.",
)
@click.option("--repeats", type=click.IntRange(1), default=3, show_default=True)
@click.option(
    "--timeout",
    type=click.IntRange(1),
    default=600,
    show_default=True,
    help="Seconds after which a part is given up.",
)
def main(chosen, english, kannada, repeats, timeout):
    """Print the tables of docs/reference/performance.md. Progress goes to stderr."""
    seed_tiktoken_cache()
    os.environ["TIKTOKEN_CACHE_DIR"] = str(TIKTOKEN_CACHE)
    chosen = chosen or names_in(TABLES)
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(Path(folder), english, repeats, kannada)
        print_rows(machine.describe, stage, timeout)
        for title, (kind, parts) in (TABLES | SLOW_TABLES).items():
            names = [name for name in parts if name in chosen]
            if names:
                click.echo(f"\n### {title}\n\n{kind.HEAD}")
            for name in names:
                began = time.monotonic()
                if not print_rows(parts[name], stage, timeout):
                    failed.append(name)
                click.echo(f"{name} took {time.monotonic() - began:.0f} s.", err=True)
    if failed:
        raise click.ClickException(f"These parts failed or ran out of time: {' '.join(failed)}")


main()
