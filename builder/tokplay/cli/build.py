"""`tokplay build`"""

from pathlib import Path

import click

from tokplay.cli.options import config_option, force_option, output_option


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@output_option
@click.option("--single-file", is_flag=True, help="Write one index.html that needs no server.")
@click.option("--refresh", is_flag=True, help="Check the hub for newer files.")
@click.option("--no-verify", is_flag=True, help="Skip verification. The page then says so.")
@force_option
@config_option
def build(
    sources: tuple[str, ...],
    output: Path,
    single_file: bool,
    refresh: bool,
    no_verify: bool,
    force: bool,
    config_path: Path | None,
) -> None:
    """Build the site.

    With no SOURCE, it builds the config's tokenizers, or else the defaults in `tokplay list`.
    """
    from tokplay.api.build import build_with_report
    from tokplay.site.report import print_report
    from tokplay.support.console import echo

    report = build_with_report(
        sources,
        output,
        config_path,
        single_file=single_file,
        refresh=refresh,
        verify=not no_verify,
        force=force,
    )
    print_report(report)
    if single_file:
        echo(f"Open {output / 'index.html'} in a browser. It needs no server and no network.")
    else:
        echo("Upload it to any static host, or preview it with `tokplay serve`.")
