"""`tokplay diff`"""

import json
from pathlib import Path

import click

from tokplay.cli.check import corpus_option
from tokplay.cli.options import config_option, field_option


@click.command()
@click.argument("old")
@click.argument("new")
@corpus_option
@field_option
@click.option(
    "--json", "as_json", is_flag=True, help='Print {"added", "removed", "moved", "changed"}.'
)
@config_option
def diff(
    old: str,
    new: str,
    corpus: Path | None,
    fields: tuple[str, ...],
    as_json: bool,
    config_path: Path | None,
) -> None:
    """Show what changed between two tokenizers.

    Says first whether a model trained with OLD can use NEW. Exits with status 1 if an entry of OLD
    was removed or has another id.
    """
    from tokplay.corpus import read_texts
    from tokplay.health import open_tokenizer
    from tokplay.health.folder import ignored_changes, own_file
    from tokplay.health.report import describe_difference, describe_usage
    from tokplay.support.console import echo, step
    from tokplay_core.health import diff as differences
    from tokplay_core.health.usage import compare_usage
    from tokplay_core.work import finish

    with step("Reading the corpus"):
        rows = list(read_texts([corpus], fields=fields)) if corpus else []
    passages = [text for row in rows for text in row.texts]
    opened = [open_tokenizer(source, config_path) for source in (old, new)]
    before, after = (tokenizer for _, tokenizer in opened)
    with step("Comparing the tokenizers"):
        difference = differences.diff(before.export, after.export)
        old_file, new_file = (own_file(*each) for each in opened)
        difference.changed.extend(ignored_changes(old_file, new_file, difference.changed))
        verdict = differences.judge(difference, before.export, after.export)
    with step("Tokenizing the corpus"):
        usage = finish(compare_usage(before, after, passages)) if corpus else None

    if as_json:
        echo(json.dumps(difference._asdict() | ({"corpus": usage} if usage else {})))
    else:
        echo("\n".join(describe_difference(old, new, verdict, difference)))
        if usage:
            echo("\n".join(describe_usage(usage)))
    if verdict.answer == "no":
        raise click.exceptions.Exit(1)
