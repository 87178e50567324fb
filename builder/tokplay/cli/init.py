"""`tokplay init`"""

from pathlib import Path

import click

from tokplay_core.errors import TokplayError


@click.command()
@click.option("--github-pages", is_flag=True, help="Also write a workflow that publishes the site.")
def init(github_pages: bool) -> None:
    """Write a commented tokplay.toml here. Existing files are kept."""
    from tokplay.site.starter import next_steps, starter_files
    from tokplay.support.cache import write_atomically

    files = starter_files(github_pages=github_pages)
    missing = [name for name in files if not Path(name).exists()]
    if not missing:
        raise TokplayError(
            f"Nothing was written. These files exist: {', '.join(files)}. "
            "Delete them to get new ones."
        )
    for name, text in files.items():
        if name in missing:
            write_atomically(Path(name), text.encode())
        click.echo(f"Wrote {name}" if name in missing else f"Kept your {name}")
    click.echo("\nNext:")
    for number, step in enumerate(next_steps(github_pages=github_pages), start=1):
        click.echo(f"  {number}. {step}")
