"""`tokplay verify`"""

from pathlib import Path

import click

from tokplay.cli.options import config_option, field_option
from tokplay_core.errors import TokplayError


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Check the texts of this file or folder too. May be repeated.",
)
@field_option
@config_option
def verify(
    sources: tuple[str, ...],
    corpora: tuple[Path, ...],
    fields: tuple[str, ...],
    config_path: Path | None,
) -> None:
    """Check tokplay's results against each tokenizer's reference library."""
    from tokplay.config import load_config
    from tokplay.exporting import start_jobs
    from tokplay.sources import SourceUnavailableError, resolve_sources
    from tokplay.support.console import echo
    from tokplay.verification.cases import corpus_texts

    config = load_config(config_path)
    texts = [example.text for example in config.example]
    texts += corpus_texts(corpora, fields)

    passed = failed = 0
    resolved = resolve_sources(sources, config)
    for source, started in zip(resolved, start_jobs(resolved, refresh=False), strict=True):
        try:
            job = started.get()
            exported = job.export()
            cases = job.prove(exported, texts)["cases"]  # Now, whatever was proved before.
        except TokplayError as error:
            if source.optional and isinstance(error, SourceUnavailableError):
                echo(f"{source.id}: skipped. {error}")
            else:
                failed += 1
                echo(f"{source.id}: FAILED. {error}")
        else:
            passed += 1
            reference = "{library} {version}".format_map(exported.info["reference"])
            echo(f"{source.id}: equals {reference} on {cases:,} texts")
    if failed:
        raise TokplayError(f"Verification failed for {failed} of {passed + failed} tokenizers.")
    if not passed:
        raise TokplayError("Nothing was verified: every tokenizer was skipped.")
