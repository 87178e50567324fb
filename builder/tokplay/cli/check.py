"""`tokplay check`"""

import json
from pathlib import Path

import click

from tokplay.cli.options import config_option


@click.command()
@click.argument("source")
@click.option(
    "--corpus",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also try the text of this file.",
)
@click.option("--strict", is_flag=True, help="Exit with status 1 on a warning too.")
@click.option("--json", "as_json", is_flag=True, help='Print {"findings": [...]}.')
@config_option
def check(
    source: str, corpus: Path | None, strict: bool, as_json: bool, config_path: Path | None
) -> None:
    """Look for defects in a tokenizer. Exits with status 1 on an error."""
    from tokplay.console import echo, step
    from tokplay.health import finish, open_tokenizer
    from tokplay.health.folder import check_folder
    from tokplay.health.report import describe_findings
    from tokplay.verification.cases import corpus_texts
    from tokplay_core.health.check import check as check_tokenizer
    from tokplay_core.health.findings import by_severity

    passages = corpus_texts(corpus) if corpus else []
    resolved, tokenizer = open_tokenizer(source, config_path)
    findings = finish(f"Checking {resolved.id}", check_tokenizer(tokenizer, passages))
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
