"""What `tokplay check` and `tokplay diff` add to the core's checks: files, progress and reports."""

from pathlib import Path

from tokplay.config import load_config
from tokplay.exporting import export_source
from tokplay.sources import Source, resolve_sources
from tokplay.support.console import step
from tokplay_core.codec import Codec


def open_tokenizer(argument: str, config_path: Path | None) -> tuple[Source, Codec]:
    """It is not verified: that would stop at some of the defects that are to be reported."""
    (source,) = resolve_sources([argument], load_config(config_path))
    exported = export_source(source, verify=False)
    with step(f"Loading {source.id}"):
        return source, exported.tokenizer()
