"""Measure tokplay against its JavaScript peers in Chromium: `python -m tests.bench --help`."""

import os
import platform
import sys
import tempfile
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from tests.bench import datasets, encoding, health, keystrokes, memory, rebuild, scaling, startup
from tests.bench.figures import table
from tests.bench.stage import TOKENIZERS, Stage
from tests.support.browser import chromium_options
from tests.support.vocabularies import TIKTOKEN_CACHE, seed_tiktoken_cache

ROWS = {
    "english": encoding.english,
    "udhr": encoding.udhr,
    "code": encoding.code,
    "api": encoding.api,
    "keystroke": keystrokes.measure,
    "boot": startup.boot,
    "ready": startup.ready,
    "compiles": startup.compiles,
    "bytes": startup.transferred,
    "memory": memory.measure,
    "scaling": scaling.measure,
    "rebuild": rebuild.measure,
    "count": datasets.command,
    "count-memory": datasets.memory,
    "count-tab": datasets.tab,
    "encode-memory": datasets.encode_memory,
    "health": health.measure,
}


def some_of(choices):
    def parse(_context, _parameter, value):
        chosen = value.split(",") if value else list(choices)
        if unknown := set(chosen) - set(choices):
            raise click.BadParameter(f"{', '.join(unknown)} is not among {', '.join(choices)}")
        return chosen

    return {"callback": parse, "help": f"Some of {','.join(choices)}. Default: all."}


@click.command()
@click.option(
    "--english",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="English prose, 1,000,000 characters or more. Default: Python's own documentation.",
)
@click.option("--rows", **some_of(ROWS))
@click.option("--tokenizers", **some_of(TOKENIZERS))
@click.option("--repeats", type=click.IntRange(1), default=5, show_default=True)
def main(english, rows, tokenizers, repeats):
    """Print a Markdown table of medians, ratios and targets. Progress goes to stderr."""
    seed_tiktoken_cache()
    os.environ["TIKTOKEN_CACHE_DIR"] = str(TIKTOKEN_CACHE)
    load = os.getloadavg()[0]
    figures = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(**chromium_options())
        with Stage(Path(folder), browser, english, tokenizers, repeats) as stage:
            for row in rows:
                for figure in ROWS[row](stage):
                    print(figure, file=sys.stderr)
                    figures.append(figure)
        print(table(figures))
        print(
            f"\nMedians of {repeats}. English: {english.name if english else 'docstrings'}. "
            f"Chromium {browser.version}, {processor()}, {os.cpu_count()} cores, "
            f"{platform.system()}, load {load:.1f} at the start. Peers: {stage.peer_versions()}."
        )


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor() or platform.machine()


main()
