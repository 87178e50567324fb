"""What `tokplay check` and `tokplay diff` add to the core's checks: files, progress and reports."""

from pathlib import Path

from tokplay.config import load_config
from tokplay.console import step
from tokplay.exporting import export_source
from tokplay.sources import Source, resolve_sources
from tokplay_core.health.findings import Result, Work
from tokplay_core.tokenizer import Tokenizer


def open_tokenizer(argument: str, config_path: Path | None) -> tuple[Source, Tokenizer]:
    """It is not verified: that would stop at some of the defects that are to be reported."""
    (source,) = resolve_sources([argument], load_config(config_path))
    exported = export_source(source, verify=False)
    with step(f"Loading {source.id}"):
        return source, exported.tokenizer()


def finish(title: str, work: Work[Result]) -> Result:
    with step(title):
        try:
            while True:
                next(work)
        except StopIteration as done:
            result: Result = done.value
            return result
