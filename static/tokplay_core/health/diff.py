"""What changed between two versions of a tokenizer, and whether a trained model survives it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypedDict

from tokplay_core.codec import Codec
from tokplay_core.export.schema import Export
from tokplay_core.health.causes import SUMMARIES
from tokplay_core.health.changes import Change, changed_parts
from tokplay_core.health.conversion import changed_behaviour, is_gguf, respelt
from tokplay_core.health.evidence import Search
from tokplay_core.health.findings import readable
from tokplay_core.health.merges import compare_merges
from tokplay_core.spelling import plural
from tokplay_core.work import Work

Answer = Literal["yes", "with-care", "after-training", "no"]

_GIVE_NO_IDS = ("decoder", "settings")
_CARE = {
    "special_tokens": "the special or added tokens changed",
    "chat_template": "only one of the two has a chat template",
}


class Entry(TypedDict):
    token: str
    """As the vocabulary spells it."""
    text: str
    id: int


class Move(TypedDict):
    token: str
    text: str
    old_id: int
    new_id: int


class Verdict(TypedDict):
    """Whether a model that was trained with the old tokenizer can use the new one."""

    answer: Answer
    headline: str
    reason: str


class Difference(NamedTuple):
    added: list[Entry]
    removed: list[Entry]
    moved: list[Move]
    changed: list[Change]

    @property
    def breaking(self) -> list[Change]:
        return [change for change in self.changed if "example" in change]


def diff(old: Codec, new: Codec, corpus: Sequence[str] = ()) -> Work[Difference]:
    """The texts of `corpus` are tried beside the built-in ones."""
    before, after = _ids(old.export), _ids(new.export)
    is_conversion = is_gguf(old) != is_gguf(new)
    if is_conversion:
        before = respelt(before, new) if is_gguf(old) else before
        after = respelt(after, old) if is_gguf(new) else after
    added = _entries_among(new, after, before)
    removed = _entries_among(old, before, after)
    moved: list[Move] = [
        {"token": it, "text": readable(old, n), "old_id": n, "new_id": after[it]}
        for it, n in before.items()
        if after.get(it, n) != n
    ]
    yield 0
    added_ids = {entry["id"] for entry in added}
    if is_conversion:
        changed = yield from changed_behaviour(old, new, added_ids, corpus)
        return Difference(added, removed, moved, changed)
    merges = compare_merges(old.export["model"], new.export["model"])
    changed = list(changed_parts(old, new, merges))
    search = Search(old, new, added_ids, merges, corpus)
    yield from search.give_examples(changed)
    return Difference(added, removed, moved, changed)


def _ids(export: Export) -> dict[str, int]:
    model = export["model"]
    ids = dict(zip(model["tokens"], range(len(model["tokens"])), strict=True))
    ids.pop(None, None)
    ids |= model.get("aliases", {})
    return ids | {token["content"]: token["id"] for token in export["added_tokens"]}


def _entries_among(tokenizer: Codec, own: dict[str, int], other: dict[str, int]) -> list[Entry]:
    """Those that the other tokenizer lacks."""
    return [
        {"token": token, "text": readable(tokenizer, token_id), "id": token_id}
        for token, token_id in own.items()
        if token not in other
    ]


def judge(difference: Difference, old: Codec, new: Codec) -> Verdict:
    added, removed, moved, changed = difference
    if removed or moved:
        lost = [f"{_entries(len(moved))} moved to another id"] * bool(moved)
        lost += [f"{_entries(len(removed))} removed"] * bool(removed)
        return _verdict("no", f"{' and '.join(lost)}, so the embeddings no longer match.")
    is_conversion = is_gguf(old) != is_gguf(new)
    causes = [SUMMARIES[it["part"]] for it in changed if is_conversion and it["part"] in SUMMARIES]
    explained = f"some texts get other ids, because {'; and because '.join(causes)}"
    if causes and len(causes) == len(changed) and not added:
        answer: Answer = "no" if difference.breaking else "with-care"
        return _verdict(answer, f"The conversion is sound, but {explained}.")
    if difference.breaking:
        reason = "Every entry keeps its id, but the same input gets other ids than in training"
        return _verdict("no", f"{reason} {_naming(difference.breaking)}.")

    cares = [_CARE[change["part"]] for change in changed if _calls_for_care(change)]
    cares += [explained] * bool(causes)
    if added:
        needed = max(entry["id"] for entry in added) + 1
        rows = old.settings.get("model_vocab_size") or old.vocabulary.id_limit
        resize = f"resize the embeddings to {needed:,} and " if needed > rows else ""
        entries = plural(len(added), "new entry", "new entries")
        reason = f"Every old id is kept, but you must {resize}train {entries}."
        reason += " They are the only cause of other ids in all the texts tried." * (not causes)
        return _verdict("after-training", reason + "".join(f" Also, {it}." for it in cares))
    if cares:
        same = "Every entry keeps its id" if causes else "Every text tried gives the same ids"
        return _verdict("with-care", f"{same}, but {', and '.join(cares)}.")
    if any(change["part"] not in _GIVE_NO_IDS for change in changed):
        return _verdict("yes", f"Every input tried gives the same ids {_naming(changed)}.")
    if changed:
        return _verdict("yes", f"Every text gives the same ids {_naming(changed)}.")
    if is_conversion:
        return _verdict(
            "yes", "Every entry keeps its id, and every input tried gives the same ids."
        )
    return _verdict("yes", "The two tokenizers are the same.")


def _calls_for_care(change: Change) -> bool:
    """What these do depends on the program that uses the tokenizer, so no text can clear them."""
    is_reworded_template = change["part"] == "chat_template" and change["details"]
    return change["part"] in _CARE and not is_reworded_template


def _verdict(answer: Answer, reason: str) -> Verdict:
    headlines = {"with-care": "Only with care", "after-training": "Only with further training"}
    return {"answer": answer, "headline": headlines.get(answer, answer.title()), "reason": reason}


def _naming(changes: Iterable[Change]) -> str:
    return f"(changed: {', '.join(change['part'] for change in changes)})"


def _entries(count: int) -> str:
    return plural(count, "entry was", "entries were")
