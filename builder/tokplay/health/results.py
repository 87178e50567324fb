"""What `tokplay.check` and `tokplay.diff` return, and their commands print as JSON."""

from typing import NotRequired, TypedDict

from tokplay_core.health.changes import Change
from tokplay_core.health.diff import Entry, Move, Verdict
from tokplay_core.health.findings import Example, Severity
from tokplay_core.health.usage import Usage


class Found(TypedDict):
    code: str
    severity: Severity
    message: str
    """The defect, its consequence and the fix."""
    fix: str
    examples: list[Example]


class Checked(TypedDict):
    id: str
    passed: bool
    findings: list[Found]
    ignored: list[str]
    """The codes that were found, but left out."""


class Compared(TypedDict):
    verdict: Verdict
    added: list[Entry]
    removed: list[Entry]
    moved: list[Move]
    changed: list[Change]
    corpus: NotRequired[Usage]
