"""`tokplay list`"""

import click


@click.command("list")
def list_catalog() -> None:
    """Show the tokenizers that have a short name."""
    from tokplay.sources.catalog import catalog

    click.echo(f"{'NAME':<13}{'SOURCE':<38}{'DEFAULT':<10}NOTE")
    for name, entry in catalog().items():
        note = "gated" if entry.gated else f"preset {entry.preset}" if entry.preset else ""
        click.echo(f"{name:<13}{entry.source:<38}{entry.default:<10}{note}".rstrip())
    click.echo("\nOpenAI's model names work too, such as gpt-4o, gpt-5 and o3.", err=True)
