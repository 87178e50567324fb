"""The changes between two exports, other than those to their entries."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypedDict

from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export
from tokplay_core.health.findings import counted, quote

_STAGES = ("normalizer", "pre_tokenizer", "post_processor", "decoder", "preset")
CHANGES_TOKENS = frozenset(
    {"model", "merges", "scores", "special_tokens", "chat_template", "tokenizer_json", *_STAGES}
    - {"decoder"}
)
"""The parts whose change can alter what a model is given."""

_TABLES = {"tokens", "aliases", "merges", "scores", "sticky"}
_REPORTED_APART = {"roles", "chat_template", "chat_variables", "split_special_tokens"}
_NAMES = {
    "model": "model's type or options",
    "pre_tokenizer": "pre-tokenizer",
    "post_processor": "post-processor",
}
_MOST_DETAILS = 10
_LONGEST_VALUE = 300
_TEMPLATE_CONTEXT = 30


class Change(TypedDict):
    part: str
    message: str
    details: list[str]
    """The first few differences."""


def changed_parts(old: Export, new: Export) -> Iterator[Change]:
    before, after = _parts(old), _parts(new)
    for part in before:
        if details := list(islice(_differences(before[part], after[part]), _MOST_DETAILS)):
            yield {
                "part": part,
                "message": f"The {_NAMES.get(part, part)} changed.",
                "details": details,
            }
    yield from _merges(old["model"], new["model"])
    yield from _scores(old["model"], new["model"])
    yield from _special_tokens(old, new)
    yield from _template(old["settings"].get("chat_template"), new["settings"].get("chat_template"))


def stage_differences(
    old: Mapping[str, Any], new: Mapping[str, Any], stages: Iterable[str]
) -> list[str]:
    """Between two exports or two parsed tokenizer.json files."""
    found = (line for it in stages for line in _differences(old.get(it), new.get(it), it))
    return list(islice(found, _MOST_DETAILS))


def _parts(export: Export) -> dict[str, Any]:
    stages: Mapping[str, Any] = export
    return {
        "model": {key: it for key, it in export["model"].items() if key not in _TABLES},
        **{stage: stages[stage] for stage in _STAGES},
        "settings": {k: it for k, it in export["settings"].items() if k not in _REPORTED_APART},
    }


def _differences(old: Any, new: Any, path: str = "") -> Iterator[str]:
    """Where two JSON values differ, as `path: old → new`. Absent, null, false and "" are alike."""
    if old == new or all(it is None or it is False or it == "" for it in (old, new)):
        return
    if isinstance(old, dict) and isinstance(new, dict) and old.get("type") == new.get("type"):
        for key in {**old, **new}:
            yield from _differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]")
    else:
        yield f"{path}{': ' * bool(path)}{_show(old)} → {_show(new)}"


def _show(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, dict) and "type" in value:
        steps = [it for it in value.values() if isinstance(it, list)]
        return _show(steps[0]) if value["type"] == "Sequence" else str(value["type"])
    if isinstance(value, list):
        return f"[{', '.join(map(_show, value))}]"[:_LONGEST_VALUE]
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _merges(old: Spec, new: Spec) -> Iterator[Change]:
    if "merges" not in old or "merges" not in new:
        return
    if old["merges"] == new["merges"] and new["tokens"].starts_with(old["tokens"]):
        return
    before, after = _pairs(old), _pairs(new)
    added = [pair for pair in after if pair not in before]
    removed = [pair for pair in before if pair not in after]
    orders = [it for it in before if it in after], [it for it in after if it in before]
    reordered = [pair for pair, other in zip(*orders, strict=True) if pair != other]
    kinds = {"added": added, "removed": removed, "in another order": reordered}
    if counts := [f"{len(pairs):,} {kind}" for kind, pairs in kinds.items() if pairs]:
        details = [
            f"{kind}: {quote(left)} + {quote(right)}"
            for kind, pairs in kinds.items()
            for left, right in pairs[: _MOST_DETAILS // len(counts)]
        ]
        yield {"part": "merges", "message": f"Merges: {', '.join(counts)}.", "details": details}


def _pairs(model: Spec) -> dict[tuple[str, str], None]:
    """The merges in rank order, spelt out, since ids may have moved."""
    tokens = list(model["tokens"])
    sides = (map(tokens.__getitem__, model["merges"][side]) for side in ("left", "right"))
    return dict.fromkeys(zip(*sides, strict=True))


def _scores(old: Spec, new: Spec) -> Iterator[Change]:
    if "scores" not in old or "scores" not in new:
        return
    before, after = (dict(zip(it["tokens"], it["scores"], strict=True)) for it in (old, new))
    details = [
        f"{quote(token)}: {score:g} → {after[token]:g}"
        for token, score in before.items()
        # Two readers of one file can differ in a score's last digit.
        if abs(after.get(token, score) - score) > 1e-9
    ]
    if details:
        message = f"The scores of {counted(len(details), 'entry', 'entries')} changed."
        yield {"part": "scores", "message": message, "details": details[:_MOST_DETAILS]}


def _special_tokens(old: Export, new: Export) -> Iterator[Change]:
    """Roles, and how the tokens that both have are matched."""
    added = [token["content"] for export in (old, new) for token in export["added_tokens"]]
    before, after = _matching(old, added), _matching(new, added)
    details = list(_differences(_roles(old), _roles(new)))
    details += [
        f"{quote(token)}: {before[token]} → {after[token]}"
        for token in dict.fromkeys(added)
        if token in before and after.get(token, before[token]) != before[token]
    ]
    if details:
        message = "The special or added tokens changed."
        yield {"part": "special_tokens", "message": message, "details": details[:_MOST_DETAILS]}


def _roles(export: Export) -> dict[str, Any]:
    settings = export["settings"]
    roles = {f"{role}_token": token for role, token in settings.get("roles", {}).items()}
    return {**roles, "split_special_tokens": settings.get("split_special_tokens")}


def _matching(export: Export, tokens: list[str]) -> dict[str, str]:
    """How it finds those of `tokens` that it has."""
    entries = set(tokens).intersection(export["model"]["tokens"])
    return dict.fromkeys(entries, "an ordinary entry") | {
        token["content"]: ", ".join(["added", *sorted(k for k, on in token.items() if on is True)])
        for token in export["added_tokens"]
    }


def _template(old: Any, new: Any) -> Iterator[Change]:
    if old == new:
        return
    if not (old and new):
        message = f"The chat template was {'removed' if old else 'added'}."
        yield {"part": "chat_template", "message": message, "details": []}
        return
    texts = [it if isinstance(it, str) else json.dumps(it, sort_keys=True) for it in (old, new)]
    differing = (at for at, (one, other) in enumerate(zip(*texts, strict=False)) if one != other)
    same = next(differing, min(map(len, texts)))
    start = max(0, same - _TEMPLATE_CONTEXT)
    before, after = (quote(text[start : same + 2 * _TEMPLATE_CONTEXT]) for text in texts)
    line = texts[0].count("\n", 0, same) + 1
    details = [f"first on line {line}: {before} → {after}"]
    yield {"part": "chat_template", "message": "The chat template changed.", "details": details}
