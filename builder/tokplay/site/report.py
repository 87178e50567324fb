"""What a build did, for its caller and for the terminal."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from tokplay.support.console import echo, format_size, printable

# GitHub refuses a push with a larger file, and Pages a larger site.
_GITHUB_FILE_LIMIT = 100 * 2**20
_PAGES_SITE_LIMIT = 10**9
_NEAR = 0.8
_LOG_WIDTH = 1000  # In a log, each tokenizer keeps to one line.


@dataclass(frozen=True)
class BuiltTokenizer:
    id: str
    size: int
    vocabulary_size: int
    verified_cases: int | None
    reused: bool
    is_gguf: bool = False


@dataclass(frozen=True)
class BuildReport:
    output: Path
    size: int
    built: tuple[BuiltTokenizer, ...]
    skipped: Mapping[str, str]
    """Why each optional tokenizer was skipped, in a few words, by its id."""


def print_report(report: BuildReport) -> None:
    stdout = Console(markup=False, emoji=False, highlight=False)
    if not stdout.is_terminal:
        stdout.width = _LOG_WIDTH
    with stdout.capture() as table:
        stdout.print(_table(report))
    for line in table.get().splitlines():
        print(line.rstrip())
    if first := next(iter(report.skipped), None):
        echo(f"\nFor more on one that was skipped, name it: tokplay verify {first}")
    echo(f"\nBuilt {report.output} ({format_size(report.size)}).")


def _table(report: BuildReport) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Tokenizer", overflow="fold")
    table.add_column("Vocabulary", justify="right", no_wrap=True)
    table.add_column("Size", justify="right", no_wrap=True)
    table.add_column("Status", overflow="fold")
    for built in report.built:
        cases = built.verified_cases
        proof = "unverified" if cases is None else f"verified on {cases:,} cases"
        if built.is_gguf:
            proof = "follows llama.cpp, not compared with it here"
        status = f"built, {proof}" + (" (unchanged)" if built.reused else "")
        table.add_row(built.id, f"{built.vocabulary_size:,}", format_size(built.size), status)
    for skipped, reason in report.skipped.items():
        table.add_row(skipped, "", "", printable(f"skipped: {reason}"), style="yellow")
    return table


def size_warnings(sizes: Mapping[str, int]) -> list[str]:
    """Say where a site with these file sizes comes near GitHub's limits."""
    warnings = [
        f"{path} is {format_size(size)}. GitHub refuses a committed file over 100 MiB: "
        "deploy with the workflow from `tokplay init --github-pages`, which commits nothing."
        for path, size in sizes.items()
        if size >= _NEAR * _GITHUB_FILE_LIMIT
    ]
    total = sum(sizes.values())
    if total >= _NEAR * _PAGES_SITE_LIMIT:
        warnings.append(
            f"The site is {format_size(total)}, and GitHub Pages takes at most 1 GB. "
            "Build fewer tokenizers."
        )
    return warnings
