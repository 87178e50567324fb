"""A tokenizer against a GGUF. No stage is written alike in the two, so only what they do counts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from unicodedata import is_normalized

from tokplay_core.codec import Codec
from tokplay_core.health.causes import CAUSES
from tokplay_core.health.changes import Change, template_change
from tokplay_core.health.chats import changed_chat
from tokplay_core.health.evidence import Search, altered, around_texts
from tokplay_core.health.findings import Example, quote, readable
from tokplay_core.health.merges import MergeChanges
from tokplay_core.pipeline.models.base import SPACE_MARKER
from tokplay_core.work import Work, scaled

# A converter fills the vocabulary up to the size of the embeddings with these.
_FILLER = re.compile(r"\[(PAD|EMPTY_)\d+\]")
_LONGEST_EXAMPLE = 40
_NO_MERGES = MergeChanges([], [], [], {})


def is_gguf(tokenizer: Codec) -> bool:
    return bool(tokenizer.settings.get("follows_llama_cpp"))


def respelt(ids: dict[str, int], original: Codec) -> dict[str, int]:
    """A GGUF's entries as the original spells them, without those that only fill it up."""
    vocabulary, found = original.vocabulary, {}
    prefix = vocabulary.continuation_prefix
    for token, token_id in ids.items():
        own = vocabulary.token(token_id) or ""
        if token != own:
            if not own and _FILLER.fullmatch(token):
                continue
            as_word = own.removeprefix(prefix) if own.startswith(prefix) else SPACE_MARKER + own
            if token == own.replace(SPACE_MARKER, " ") or (prefix and token == as_word):
                token = own
        found[token] = token_id
    return found


def changed_behaviour(
    old: Codec, new: Codec, added: set[int], corpus: Sequence[str]
) -> Work[list[Change]]:
    original, gguf = (new, old) if is_gguf(old) else (old, new)
    explaining = _explain(original, gguf, Search(old, new, added, _NO_MERGES, corpus), corpus)
    original, changes = yield from scaled(explaining, 0, 0.4)
    old, new = (gguf, original) if is_gguf(old) else (original, gguf)
    search = Search(old, new, added, _NO_MERGES, corpus)
    if examples := (yield from scaled(search.varied_examples(), 0.4, 1)):
        examples = list(map(_legible, examples))
        short = [it for it in examples[1:] if len(it["text"]) <= _LONGEST_EXAMPLE]
        details = [f"{quote(it['text'])} {it['result']}" for it in short]
        message = "Some texts are cut differently."
        changes.append(
            {"part": "text", "message": message, "details": details, "example": examples[0]}
        )
    if example := around_texts(old, new, with_pair=False):  # llama.cpp has no pairs.
        message = "Other tokens are put around a text."
        changes.append(
            {"part": "post_processor", "message": message, "details": [], "example": example}
        )
    if details := [*_roles(old, new), *_lost_stops(old, new)]:
        message = "The special tokens changed."
        changes.append({"part": "special_tokens", "message": message, "details": details})

    templates = list(template_change(old, new))
    if example := changed_chat(old, new, by_ids=not examples):
        # The same template writes another prompt if a token that it uses has changed.
        same: Change = {"part": "chat_template", "message": "Chats changed.", "details": []}
        templates = [{**next(iter(templates), same), "example": example}]
    return changes + templates


def _explain(
    original: Codec, gguf: Codec, asked: Search, corpus: Sequence[str]
) -> Work[tuple[Codec, list[Change]]]:
    """The known causes that a text shows, and the original without them, for finding any others."""
    changes: list[Change] = []
    for number, causes in enumerate(CAUSES):
        share = number / len(CAUSES), (number + 1) / len(CAUSES)
        for part, message, details, stages, is_breaking in causes(original.export, gguf.export):
            reading = altered(original, stages)
            search = Search(original, gguf, set(), _NO_MERGES, corpus)
            if not (reading and (text := (yield from scaled(search.settled_by(reading), *share)))):
                continue
            original, example = reading, _legible(asked.example(text))
            change: Change = {"part": part, "message": message, "details": details}
            if is_breaking:
                change["example"] = example
            else:
                details.append(f"{quote(text)} {example['result']}")
            changes.append(change)
    return original, changes


def _legible(example: Example) -> Example:
    if not is_normalized("NFC", example["text"]):  # Else both sides may look the same.
        example["result"] += " (the text is not in NFC)"
    return example


def _roles(old: Codec, new: Codec) -> Iterator[str]:
    """llama.cpp fills in some roles by default, so one that only one side has is no change."""
    before, after = old.roles(), new.roles()
    for role, (token, token_id) in before.items():
        if role in after and after[role][1] != token_id:
            yield f"{role}_token: {quote(token)} → {quote(after[role][0])}"


def _lost_stops(old: Codec, new: Codec) -> Iterator[str]:
    """llama.cpp also stops at many tokens by their names, which is no fault of the file."""
    original, gguf = (new, old) if is_gguf(old) else (old, new)
    by_role = [token_id for role, (_, token_id) in original.roles().items() if role == "eos"]
    for token_id in original.settings.get("stop_ids", by_role):
        if token_id not in gguf.settings["stop_ids"]:
            yield f"llama.cpp does not stop generating at {quote(readable(original, token_id))}"
