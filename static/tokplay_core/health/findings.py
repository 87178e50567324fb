"""What a check reports."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypedDict

from tokplay_core.chat.content import shared_length
from tokplay_core.codec import Codec

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
CODES = (
    "unreachable-entries",
    "dropped-text",
    "lossy-round-trip",
    "encoding-fails",
    "added-token-broken",
    "added-token-splits-words",
    "no-pad-token",
    "pad-equals-eos",
    "post-processor-ids",
    "template-fails",
    "eos-not-in-template",
    "stop-token-mismatch",
    "end-not-trained",
    "double-bos",
    "template-marker-not-special",
    "id-gaps",
    "shared-ids",
    "ids-beyond-vocab-size",
    "tokenizer-json-mismatch",
)
_MOST_PIECES = 12
_CONTEXT = 30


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
    plain = re.sub(r'"|\\(?!x[0-9a-f]{2})', r"\\\g<0>", text)  # A lone byte is one already.
    shown = (it if it.isprintable() else it.encode("unicode_escape").decode() for it in plain)
    return f'"{"".join(shown)}"'


def readable(tokenizer: Codec, token_id: int) -> str:
    """A token spelt in bytes is shown as its text. Other spellings, such as "##ing", say more."""
    vocabulary = tokenizer.vocabulary
    if vocabulary.byte_level:
        return vocabulary.text_of(token_id)
    return vocabulary.token(token_id) or ""


def spell_ids(tokenizer: Codec, ids: Sequence[int]) -> str:
    return _listed([quote(readable(tokenizer, it)) for it in ids[: _MOST_PIECES + 1]])


def _listed(pieces: Sequence[str]) -> str:
    return " ".join([*pieces[:_MOST_PIECES], *"…" * (len(pieces) > _MOST_PIECES)]) or "no tokens"


def contrast_ids(old: Codec, before: Sequence[int], new: Codec, after: Sequence[int]) -> str:
    """From just before they part. Tokens that read alike are told apart by their ids."""
    same = shared_length(before, after)
    start = same - 2 if same > _MOST_PIECES // 2 else 0
    sides = [spell_ids(old, before[start:]), spell_ids(new, after[start:])]
    if sides[0] == sides[1]:
        sides = [_listed(list(map(str, ids[start:]))) for ids in (before, after)]
    return "gave {}, and now gives {}".format(*("… " * bool(start) + side for side in sides))


def contrast_texts(before: str, after: str) -> str:
    return "had {}, and now has {}".format(*excerpts(before, after))


def excerpts(*texts: str) -> list[str]:
    """Two texts in quotes, around the place where they part."""
    same = shared_length(*texts)
    return [quote(text[max(0, same - _CONTEXT) : same + 2 * _CONTEXT]) for text in texts]
