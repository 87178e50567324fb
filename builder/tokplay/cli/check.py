"""`tokplay check`"""

import json
from pathlib import Path

import click

from tokplay.cli.options import config_option, field_option

corpus_option = click.option(
    "--corpus",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A sample of your data to try too: text, JSONL, JSON, CSV or Parquet.",
)


@click.command()
@click.argument("source")
@corpus_option
@field_option
@click.option("--strict", is_flag=True, help="Exit with status 1 on a warning too.")
@click.option("--json", "as_json", is_flag=True, help='Print {"findings": [...]}.')
@config_option
def check(
    source: str,
    corpus: Path | None,
    fields: tuple[str, ...],
    strict: bool,
    as_json: bool,
    config_path: Path | None,
) -> None:
    """Look for defects in a tokenizer. Exits with status 1 on an error."""
    from tokplay.corpus import read_texts
    from tokplay.health import open_tokenizer
    from tokplay.health.folder import check_folder
    from tokplay.health.report import describe_findings
    from tokplay.support.console import echo, step
    from tokplay_core.health.check import check as check_tokenizer
    from tokplay_core.health.findings import by_severity
    from tokplay_core.work import finish

    with step("Reading the corpus"):
        rows = list(read_texts([corpus], fields=fields)) if corpus else []
    passages = [text for row in rows for text in row.texts]
    resolved, tokenizer = open_tokenizer(source, config_path)
    with step(f"Checking {resolved.id}"):
        findings = finish(check_tokenizer(tokenizer, passages))
    with step("Comparing tokenizer.json with transformers"):
        findings = by_severity([*findings, *check_folder(resolved, tokenizer, passages)])

    if as_json:
        listed = [
            {
                "code": it.code,
                "severity": it.severity,
                "message": f"{it.summary} {it.consequence} {it.fix}",
                "examples": it.examples,
            }
            for it in findings
        ]
        echo(json.dumps({"findings": listed}))
    else:
        echo("\n".join(describe_findings(resolved.id, findings)))
    failing = ("error", "warning") if strict else ("error",)
    if any(finding.severity in failing for finding in findings):
        raise click.exceptions.Exit(1)
