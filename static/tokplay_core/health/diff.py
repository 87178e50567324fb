"""What changed between two versions of a tokenizer, and whether a trained model survives it."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypedDict

from tokplay_core.export.schema import Export
from tokplay_core.health.changes import CHANGES_TOKENS, Change, changed_parts
from tokplay_core.health.findings import counted

Answer = Literal["yes", "with-care", "after-training", "no"]


class Entry(TypedDict):
    token: str
    id: int


class Move(TypedDict):
    token: str
    old_id: int
    new_id: int


class Verdict(NamedTuple):
    """Whether a model that was trained with the old tokenizer can use the new one."""

    answer: Answer
    headline: str
    reason: str


class Difference(NamedTuple):
    added: list[Entry]
    removed: list[Entry]
    moved: list[Move]
    changed: list[Change]


def diff(old: Export, new: Export) -> Difference:
    before, after = _ids(old), _ids(new)
    return Difference(
        added=[{"token": it, "id": n} for it, n in after.items() if it not in before],
        removed=[{"token": it, "id": n} for it, n in before.items() if it not in after],
        moved=[
            {"token": it, "old_id": n, "new_id": after[it]}
            for it, n in before.items()
            if after.get(it, n) != n
        ],
        changed=list(changed_parts(old, new)),
    )


def _ids(export: Export) -> dict[str, int]:
    model = export["model"]
    ids = dict(zip(model["tokens"], range(len(model["tokens"])), strict=True))
    ids.pop(None, None)
    ids |= model.get("aliases", {})
    return ids | {token["content"]: token["id"] for token in export["added_tokens"]}


def judge(difference: Difference, old: Export, new: Export) -> Verdict:
    added, removed, moved, changed = difference
    if removed or moved:
        lost = [f"{_entries(len(moved))} moved to another id"] * bool(moved)
        lost += [f"{_entries(len(removed))} removed"] * bool(removed)
        return Verdict("no", "No", f"{' and '.join(lost)}, so the embeddings no longer match.")

    parts = [change["part"] for change in changed]
    risky = [it for it in parts if it in CHANGES_TOKENS]
    if added and "merges" in risky and _only_appends_merges(old, new):
        risky.remove("merges")
    care = (
        f" The same input can give other tokens than in training (changed: {', '.join(risky)})."
        if risky
        else ""
    )
    if added:
        needed = max(entry["id"] for entry in added) + 1
        rows = old["settings"].get("model_vocab_size") or max(_ids(old).values(), default=-1) + 1
        resize = f"resize the embeddings to {needed:,} and " if needed > rows else ""
        entries = counted(len(added), "new entry", "new entries")
        reason = f"Every old id is kept, but you must {resize}train {entries}."
        return Verdict("after-training", "Only with further training", reason + care)
    if risky:
        return Verdict("with-care", "Only with care", f"Every id is kept.{care}")
    if parts:
        return Verdict(
            "yes", "Yes", f"Every text gives the same ids (changed: {', '.join(parts)})."
        )
    return Verdict("yes", "Yes", "The two tokenizers are the same.")


def _only_appends_merges(old: Export, new: Export) -> bool:
    """That is how new entries are added, and it leaves the old merges as they were."""
    before, after = old["model"]["merges"], new["model"]["merges"]
    return all(ids == after[side][: len(ids)] for side, ids in before.items())


def _entries(count: int) -> str:
    return counted(count, "entry was", "entries were")
