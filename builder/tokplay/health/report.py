"""Findings and differences as text for a terminal or a CI log."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import fill

from tokplay.health.results import Checked, Compared
from tokplay_core.health.findings import SEVERITIES, Example, quote
from tokplay_core.health.usage import Usage
from tokplay_core.quality import percent
from tokplay_core.spelling import plural

_LISTED_EXAMPLES = 5
_LISTED_ENTRIES = 10


def describe_findings(checked: Checked, *, in_full: bool) -> Iterator[str]:
    for finding in checked["findings"]:
        examples = list(map(_example, finding["examples"]))
        yield f"{finding['severity']}: {finding['code']}"
        yield _paragraph(finding["message"].removesuffix(finding["fix"]))
        yield from _listed(examples, None if in_full else _LISTED_EXAMPLES, "    ")
        yield _paragraph(f"Fix: {finding['fix']}")
        yield ""
    counts = Counter(finding["severity"] for finding in checked["findings"])
    ignored = f" (ignored: {', '.join(checked['ignored'])})" if checked["ignored"] else ""
    yield f"{checked['id']}: {', '.join(plural(counts[it], it) for it in SEVERITIES)}{ignored}"


def _listed(lines: Sequence[str], most: int | None, indent: str) -> Iterator[str]:
    yield from (indent + line for line in lines[:most])
    if most and len(lines) > most:
        yield f"{indent}and {len(lines) - most:,} more (--all lists them)"


def _paragraph(text: str) -> str:
    return fill(text, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def _example(example: Example) -> str:
    if "messages" in example:
        return f"{json.dumps(example['messages'], ensure_ascii=False)} {example['result']}"
    if "text" in example:
        return f"{quote(example['text'])} {example['result']}"
    return example["result"]


def describe_difference(old: str, new: str, compared: Compared, *, in_full: bool) -> Iterator[str]:
    yield f"Can a model trained with {old} use {new}? {compared['verdict']['headline']}."
    yield compared["verdict"]["reason"]
    lists = {
        "Moved": [
            f"{quote(it['text'])}  {it['old_id']} → {it['new_id']}" for it in compared["moved"]
        ],
        "Removed": [f"{quote(it['text'])}  {it['id']}" for it in compared["removed"]],
        "Added": [f"{quote(it['text'])}  {it['id']}" for it in compared["added"]],
    }
    for title, lines in lists.items():
        if lines:
            yield f"\n{title}: {plural(len(lines), 'entry', 'entries')}"
            yield from _listed(lines, None if in_full else _LISTED_ENTRIES, "  ")
    for change in compared["changed"]:
        yield f"\n{change['message']}"
        yield from (f"  {detail}" for detail in change["details"])
        if "example" in change:
            yield f"  For example, {_example(change['example'])}"
    if "corpus" in compared:
        yield from _describe_usage(compared["corpus"])


def _describe_usage(usage: Usage) -> Iterator[str]:
    old, new = usage["old_tokens"], usage["new_tokens"]
    yield f"\nCorpus: {old:,} → {new:,} tokens" + (f" ({new / old - 1:+.1%})" if old else "")
    yield f"Rows that get other ids: {usage['changed_rows']:,} of {usage['rows']:,}"
    lost = usage["old_lost_share"], usage["new_lost_share"]
    if any(lost):
        yield f"Lost text, which makes a count too low: {' → '.join(map(percent, lost))}"
    if usage["words"]:
        yield "The words that changed most, in tokens:"
    for word in usage["words"]:
        sides = word["old_text"], word["new_text"]
        cuts = " → ".join(" ".join(map(quote, side)) or "nothing" for side in sides)
        yield f"  {word['change']:>+8,}  {word['word']} ({word['occurrences']:,}×)  {cuts}"
