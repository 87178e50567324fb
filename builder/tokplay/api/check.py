"""`tokplay.check`"""

from collections.abc import Iterable

from tokplay.api.arguments import StrPath, StrPaths, as_names, open_source, read_rows
from tokplay.health.folder import check_folder, warn_of_unread_files
from tokplay.health.results import Checked
from tokplay.support.console import step
from tokplay_core.errors import TokplayError
from tokplay_core.health.check import check as check_tokenizer
from tokplay_core.health.findings import CODES, by_severity
from tokplay_core.spelling import not_one_of
from tokplay_core.work import finish


def check(
    source: StrPath,
    *,
    corpus: StrPaths = (),
    fields: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    strict: bool = False,
    config: StrPath | None = None,
) -> Checked:
    """Look for defects in a tokenizer. It passes with no error, and if `strict` no warning."""
    unwanted = [code.strip().lower() for codes in as_names(ignore) for code in codes.split(",")]
    for code in unwanted:
        if code not in CODES:
            raise TokplayError(not_one_of(code, "code", CODES))
    texts = [text for row in read_rows(corpus, fields) for text in row]
    # Verifying would stop at some of the defects that are to be reported.
    found, tokenizer = open_source(source, config, verify=False)
    warn_of_unread_files(found)
    with step(f"Checking {found.id}"):
        findings = finish(check_tokenizer(tokenizer, texts))
    with step("Comparing tokenizer.json with transformers"):
        findings = by_severity([*findings, *check_folder(found, tokenizer, texts)])

    kept = [it for it in findings if it.code not in unwanted]
    failing = ("error", "warning") if strict else ("error",)
    return {
        "id": found.id,
        "passed": not any(it.severity in failing for it in kept),
        "findings": [
            {
                "code": it.code,
                "severity": it.severity,
                "message": f"{it.summary} {it.consequence} {it.fix}",
                "fix": it.fix,
                "examples": list(it.examples),
            }
            for it in kept
        ],
        "ignored": [it.code for it in findings if it.code in unwanted],
    }
