"""What a check reports."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypedDict

from tokplay_core.codec import Codec

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
MOST_EXAMPLES = 5
_MOST_PIECES = 12


class Example(TypedDict, total=False):
    """Either a `text`, or `messages`, or neither where no input shows the defect."""

    text: str
    messages: list[dict[str, Any]]
    result: str


class Finding(NamedTuple):
    code: str
    severity: Severity
    summary: str
    consequence: str
    fix: str
    examples: Sequence[Example]


def by_severity(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def quote(text: str) -> str:
    """A text in quotes, with what cannot be seen written as an escape."""
    plain = text.replace("\\", "\\\\").replace('"', '\\"')
    shown = (it if it.isprintable() else it.encode("unicode_escape").decode() for it in plain)
    return f'"{"".join(shown)}"'


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def spell_ids(tokenizer: Codec, ids: Sequence[int]) -> str:
    pieces = [quote(tokenizer.id_to_token(token_id) or "") for token_id in ids[:_MOST_PIECES]]
    return " ".join(pieces + ["…"] * (len(ids) > _MOST_PIECES)) or "no tokens"
