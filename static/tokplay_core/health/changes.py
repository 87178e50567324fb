"""How two tokenizers are written differently, apart from their entries."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NotRequired, TypedDict

from tokplay_core.chat.content import shared_length
from tokplay_core.codec import Codec
from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export
from tokplay_core.health.findings import Example, excerpts, quote, readable
from tokplay_core.health.merges import MergeChanges
from tokplay_core.spelling import plural

TABLES = {"tokens", "aliases", "merges", "scores", "sticky"}
_STAGES = ("normalizer", "pre_tokenizer", "post_processor", "decoder", "preset")
_DEFAULTS = {"padding_side": "right", "truncation_side": "right", "sanitize_control_tokens": False}
_NOT_LISTED = {
    "roles",
    "chat_template",
    "chat_variables",
    "split_special_tokens",
    "stop_ids_file",
    "file_stages",
}
_NAMES = {
    "model": "model's type or options",
    "pre_tokenizer": "pre-tokenizer",
    "post_processor": "post-processor",
}
_MOST_DETAILS = 10
_LONGEST_VALUE = 300


class Change(TypedDict):
    part: str
    message: str
    details: list[str]
    """The first few differences."""
    example: NotRequired[Example]
    """An input for which a model is now given other ids."""


def changed_parts(old: Codec, new: Codec, merges: MergeChanges) -> Iterator[Change]:
    before, after = _parts(old.export, new.export), _parts(new.export, old.export)
    for part in before:
        if details := list(islice(_differences(before[part], after[part]), _MOST_DETAILS)):
            yield {
                "part": part,
                "message": f"The {_NAMES.get(part, part)} changed.",
                "details": details,
            }
    yield from _merges(old, new, merges)
    yield from _scores(old, new)
    yield from _special_tokens(old.export, new.export)
    yield from template_change(old, new)


def stage_differences(
    old: Mapping[str, Any], new: Mapping[str, Any], stages: Iterable[str]
) -> list[str]:
    """Between two exports or two parsed tokenizer.json files."""
    found = (line for it in stages for line in _differences(old.get(it), new.get(it), it))
    return list(islice(found, _MOST_DETAILS))


def _parts(export: Export, other: Export) -> dict[str, Any]:
    """A setting that only one side's files state is unknown on the other, and so is no change."""
    stages: Mapping[str, Any] = export
    defaults = _DEFAULTS if _are_read_alike(export, other) else {}
    settings = {**defaults, **export["settings"]}
    known = (other["settings"].keys() | defaults) - _NOT_LISTED
    return {
        "model": {key: it for key, it in export["model"].items() if key not in TABLES},
        **{stage: stages[stage] for stage in _STAGES},
        "settings": {k: it for k, it in settings.items() if k in known},
    }


def _are_read_alike(one: Export, other: Export) -> bool:
    """Where the files are silent, transformers has its classes' defaults, and others guess."""
    return one["reference"].get("library") == other["reference"].get("library")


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


def _merges(old: Codec, new: Codec, merges: MergeChanges) -> Iterator[Change]:
    def show(kind: str, token: str) -> str:
        tokenizer = new if kind == "added" else old
        return quote(readable(tokenizer, tokenizer.pipeline.model.ids[token]))

    kinds = {"added": merges.added, "removed": merges.removed, "in another order": merges.reordered}
    if counts := [f"{len(pairs):,} {kind}" for kind, pairs in kinds.items() if pairs]:
        details = [
            f"{kind}: {show(kind, left)} + {show(kind, right)}"
            for kind, pairs in kinds.items()
            for left, right in pairs[: _MOST_DETAILS // len(counts)]
        ]
        yield {"part": "merges", "message": f"Merges: {', '.join(counts)}.", "details": details}


def changed_scores(old: Spec, new: Spec) -> dict[int, float]:
    """The new scores, by the old ids."""
    if "scores" not in old or "scores" not in new:
        return {}
    # An entry that is listed twice takes its later score.
    before, after = (dict(zip(it["tokens"], it["scores"], strict=True)) for it in (old, new))
    return {
        token_id: after[token]
        for token_id, token in enumerate(old["tokens"])
        # Two readers of one file can differ in a score's last digit.
        if token in after and abs(after[token] - before[token]) > 1e-9
    }


def _scores(old: Codec, new: Codec) -> Iterator[Change]:
    model = old.export["model"]
    if scores := changed_scores(model, new.export["model"]):
        details = [
            f"{quote(readable(old, token_id))}: {model['scores'][token_id]:g} → {score:g}"
            for token_id, score in islice(scores.items(), _MOST_DETAILS)
        ]
        message = f"The scores of {plural(len(scores), 'entry', 'entries')} changed."
        yield {"part": "scores", "message": message, "details": details}


def _special_tokens(old: Export, new: Export) -> Iterator[Change]:
    details = list(_differences(_roles(old, new), _roles(new, old)))
    details += [f"{quote(token)}: {how}" for token, how in changed_matching(old, new).items()]
    if details:
        message = "The special or added tokens changed."
        yield {"part": "special_tokens", "message": message, "details": details[:_MOST_DETAILS]}


def _roles(export: Export, other: Export) -> dict[str, Any]:
    roles = {
        f"{role}_token": token
        for role, token in export["settings"].get("roles", {}).items()
        if _are_read_alike(export, other) or role in other["settings"].get("roles", {})
    }
    return {**roles, "split_special_tokens": export["settings"].get("split_special_tokens")}


def changed_matching(old: Export, new: Export) -> dict[str, str]:
    """The tokens that both have but find in a text in other ways, and how."""
    added = [token["content"] for export in (old, new) for token in export["added_tokens"]]
    before, after = _matching(old, added), _matching(new, added)
    return {
        token: f"{before[token]} → {after[token]}"
        for token in added
        if token in before and after.get(token, before[token]) != before[token]
    }


def _matching(export: Export, tokens: list[str]) -> dict[str, str]:
    """How it finds those of `tokens` that it has."""
    how = {
        token["content"]: ", ".join(["added", *sorted(k for k, on in token.items() if on is True)])
        for token in export["added_tokens"]
    }
    others = set(tokens) - how.keys()
    entries = others.intersection(export["model"]["tokens"]) if others else ()
    return dict.fromkeys(entries, "an ordinary entry") | how


def template_change(before: Codec, after: Codec) -> Iterator[Change]:
    old, new = (it.settings.get("chat_template") for it in (before, after))
    if old == new:
        return
    if not (old and new):
        message = f"The chat template was {'removed' if old else 'added'}."
        yield {"part": "chat_template", "message": message, "details": []}
        return
    texts = [it if isinstance(it, str) else json.dumps(it, sort_keys=True) for it in (old, new)]
    line = texts[0].count("\n", 0, shared_length(*texts)) + 1
    details = [f"first on line {line}: {' → '.join(excerpts(*texts))}"]
    yield {"part": "chat_template", "message": "The chat template changed.", "details": details}
