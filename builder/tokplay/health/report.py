"""Findings and differences as text for a terminal or a CI log."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import fill

from tokplay_core.health.diff import Difference, Verdict
from tokplay_core.health.findings import SEVERITIES, Example, Finding, counted, quote
from tokplay_core.health.usage import Usage
from tokplay_core.quality import percent

_LISTED_ENTRIES = 10


def describe_findings(name: str, findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield f"{finding.severity}: {finding.code}"
        yield _paragraph(f"{finding.summary} {finding.consequence}")
        yield from (f"    {_example(example)}" for example in finding.examples)
        yield _paragraph(f"Fix: {finding.fix}")
        yield ""
    counts = Counter(finding.severity for finding in findings)
    yield f"{name}: {', '.join(counted(counts[severity], severity) for severity in SEVERITIES)}"


def _paragraph(text: str) -> str:
    return fill(text, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def _example(example: Example) -> str:
    if "messages" in example:
        return f"{json.dumps(example['messages'])} {example['result']}"
    if "text" in example:
        return f"{quote(example['text'])} {example['result']}"
    return example["result"]


def describe_difference(
    old: str, new: str, verdict: Verdict, difference: Difference
) -> Iterator[str]:
    yield f"Can a model trained with {old} use {new}? {verdict.headline}."
    yield verdict.reason
    added, removed, moved, changed = difference
    lists = {
        "Moved": [f"{quote(it['token'])}  {it['old_id']} → {it['new_id']}" for it in moved],
        "Removed": [f"{quote(it['token'])}  {it['id']}" for it in removed],
        "Added": [f"{quote(it['token'])}  {it['id']}" for it in added],
    }
    for title, lines in lists.items():
        if lines:
            yield f"\n{title}: {counted(len(lines), 'entry', 'entries')}"
            yield from (f"  {line}" for line in lines[:_LISTED_ENTRIES])
        if len(lines) > _LISTED_ENTRIES:
            yield f"  and {len(lines) - _LISTED_ENTRIES:,} more (--json lists all)"
    for change in changed:
        yield f"\n{change['message']}"
        yield from (f"  {detail}" for detail in change["details"])


def describe_usage(usage: Usage) -> Iterator[str]:
    old, new = usage["old_tokens"], usage["new_tokens"]
    yield f"\nCorpus: {old:,} → {new:,} tokens" + (f" ({new / old - 1:+.1%})" if old else "")
    lost = usage["old_lost_share"], usage["new_lost_share"]
    if any(lost):
        yield f"Lost text, which makes a count too low: {' → '.join(map(percent, lost))}"
    if usage["words"]:
        yield "The words that changed most, in tokens:"
    for word in usage["words"]:
        cuts = " → ".join(" ".join(word[side]) or "nothing" for side in ("old", "new"))
        yield f"  {word['change']:>+8,}  {word['word']} ({word['occurrences']:,}×)  {cuts}"
