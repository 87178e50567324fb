"""`tokplay serve`"""

from contextlib import suppress
from pathlib import Path

import click

from tokplay.cli.options import config_option, force_option, output_option


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="PORT",
    help="0 picks a free port.  [default: 8000]",
)
@output_option
@force_option
@config_option
def serve(
    sources: tuple[str, ...], port: int, output: Path, force: bool, config_path: Path | None
) -> None:
    """Build, serve on 127.0.0.1, and rebuild when an input changes."""
    from tokplay.serve.preview import preview

    with suppress(KeyboardInterrupt):
        preview(sources, config_path, output=output, port=port, force=force)
