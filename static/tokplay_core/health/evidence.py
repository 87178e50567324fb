"""Looks for an input that two versions of a tokenizer give other ids, and for the part at fault.

A part can be written in another way and do the same, so only such an input counts against it.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from typing import Any, cast
from unicodedata import category

from tokplay_core.codec import Codec
from tokplay_core.datasets.records import passages
from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export
from tokplay_core.health import trials
from tokplay_core.health.changes import TABLES, Change, changed_matching, changed_scores
from tokplay_core.health.chats import changed_chat
from tokplay_core.health.findings import Example, contrast_ids
from tokplay_core.health.merges import MergeChanges
from tokplay_core.health.shrinking import shrink
from tokplay_core.pipeline.models.bpe import with_fresh_cuts
from tokplay_core.unicode.scripts import script_of
from tokplay_core.work import Work, scaled

_STAGES = {"normalizer", "pre_tokenizer", "preset"}
_MODEL_PARTS = {"model", "merges", "scores"}
_CHAT_PARTS = ("chat_template", "special_tokens", "settings")
_TEXTS_AT_ONCE = 100
_TEXTS_FOR_A_CAUSE = 10_000
_MOST_SCORES = 2000
_MOST_TOKENS = 500
_PASSAGE_CHARACTERS = 1000
_SHORT = 12
_PAIR = ("Hello", "world")


class Search:
    """Entries that were added may change ids, so `new` is tried without them."""

    def __init__(
        self, old: Codec, new: Codec, added: set[int], merges: MergeChanges, corpus: Sequence[str]
    ) -> None:
        self._old, self._new, self._added = old, new, added
        self._merges, self._corpus = merges, corpus

    def give_examples(self, changes: list[Change]) -> Work[None]:
        """Give each change that alters a model's input an example of that."""
        by_part = {change["part"]: change for change in changes}
        found = yield from self._in_texts([it for it in by_part if self._cuts_text(it)])
        if "post_processor" in by_part:
            found["post_processor"] = around_texts(self._old, self._new)
        # A template writes the tokens of the roles, and a setting can split them in a message.
        if part := next((it for it in _CHAT_PARTS if it in by_part and not found.get(it)), None):
            by_ids = not self._added and not any(found.values())
            found[part] = changed_chat(self._old, self._new, by_ids=by_ids)
        for part, example in found.items():
            if example:
                by_part[part]["example"] = example

    def varied_examples(self) -> Work[list[Example]]:
        """The first difference in each kind of text, whichever part is its cause."""
        others = [_without_entries(self._new, self._added), self._new]
        marks, kinds = _marks_kept(self._new, self._added), self._kinds()
        found = []
        for number, texts in enumerate(kinds):
            share = number / len(kinds), (number + 1) / len(kinds)
            search = self._find((text.translate(marks) for text in texts), others)
            found.append((yield from scaled(search, *share)))
        return [self.example(text) for text in dict.fromkeys(found) if text]

    def settled_by(self, reading: Codec) -> Work[str | None]:
        """A text on which the two differ, and `reading` sides with the new one."""

        def sides(text: str) -> bool:
            return not any(_differing(reading, self._new, [text]))

        return self._find(chain(*self._kinds()), [reading], sides)

    def _kinds(self) -> list[Iterable[str]]:
        old = self._old
        tokens = [*changed_matching(old.export, self._new.export)][:_MOST_TOKENS]
        tokens += [it.content for it in old.vocabulary.added_tokens()[:20]]
        return [
            trials.everyday(),
            (it for text in self._corpus for it in passages(text, _PASSAGE_CHARACTERS)),
            trials.combinations(),
            trials.around_tokens(tokens),
            trials.entry_lines(old),
            trials.character_lines(),
        ]

    def _cuts_text(self, part: str) -> bool:
        old, new = self._old, self._new
        if part == "merges":
            added = {new.vocabulary.token(it) for it in self._added}
            prefix = new.vocabulary.continuation_prefix
            built = {left + right.removeprefix(prefix) for left, right in self._merges.added}
            return bool(self._merges.removed or self._merges.reordered or built - added)
        if part == "special_tokens":
            splits = {bool(it.settings.get("split_special_tokens")) for it in (old, new)}
            return len(splits) > 1 or bool(changed_matching(old.export, new.export))
        return part in _STAGES | _MODEL_PARTS

    def _in_texts(self, parts: list[str]) -> Work[dict[str, Example | None]]:
        if not parts:
            return {}
        old = self._old
        new = _without_entries(self._new, self._added)
        first = yield from scaled(self._find(self._texts(parts), [new, self._new]), 0, 0.8)
        if first is None:
            return {}
        texts: dict[str, str | None] = {}
        for part in parts if len(parts) > 1 else ():
            some = islice(chain([first], self._texts([part])), _TEXTS_FOR_A_CAUSE)
            search = self._find(some, [_with_part(old, new, part), new, self._new])
            texts[part] = yield from scaled(search, 0.8, 1)
        if not any(texts.values()):  # The only change, or changes that act only together.
            texts = dict.fromkeys(parts, first)
        return {part: self.example(text) for part, text in texts.items() if text}

    def _texts(self, parts: list[str]) -> Iterator[str]:
        marks = _marks_kept(self._new, self._added) if "pre_tokenizer" in parts else {}
        return (text.translate(marks) if marks else text for text in self._trials(set(parts)))

    def _trials(self, parts: set[str]) -> Iterator[str]:
        old, new = self._old, self._new
        yield from trials.everyday()
        if "merges" in parts:
            yield from trials.for_merges(old, self._merges)
        if "scores" in parts:
            ids = islice(changed_scores(old.export["model"], new.export["model"]), _MOST_SCORES)
            yield from trials.around_entries(map(old.vocabulary.text_of, ids))
        if "special_tokens" in parts:
            yield from trials.around_tokens(changed_matching(old.export, new.export))
        for export in (old.export, new.export):
            yield from trials.named_in([export["normalizer"], export["pre_tokenizer"]])
        yield from trials.around_tokens(it.content for it in old.vocabulary.added_tokens()[:20])
        yield from trials.combinations()
        yield from (it for text in self._corpus for it in passages(text, _PASSAGE_CHARACTERS))
        if parts & (_STAGES | _MODEL_PARTS):
            yield from trials.entry_lines(old)
        if parts & (_STAGES | {"model"}):
            yield from trials.character_lines()

    def _find(
        self, texts: Iterable[str], others: list[Codec], counts: Callable[[str], bool] = bool
    ) -> Work[str | None]:
        """A short text to which each of `others` gives other tokens than the old tokenizer."""

        def differs(text: str) -> bool:
            return all(any(_differing(self._old, it, [text])) for it in others) and counts(text)

        waiting, batches = iter(texts), 0
        while some := list(islice(waiting, _TEXTS_AT_ONCE)):
            for text in filter(differs, compress(some, _differing(self._old, others[0], some))):
                is_plain = len(text) <= _SHORT and text.isprintable()
                return text if is_plain else shrink(text, differs)
            batches += 1
            yield batches / (batches + 100)  # How many there are is not known.
        return None

    def example(self, text: str) -> Example:
        (before,), (after,) = (_ids_each(it, [text]) for it in (self._old, self._new))
        if before is None or after is None:
            return {"text": text, "result": "now raises an error"}
        return {"text": text, "result": contrast_ids(self._old, before, self._new, after)}


def _ids_each(tokenizer: Codec, texts: list[str]) -> list[Sequence[int] | None]:
    """None stands for a refusal."""
    try:
        return [body.ids for body in tokenizer.body_each(texts)]
    except TokplayError:
        return [None] if len(texts) == 1 else [_ids_each(tokenizer, [it])[0] for it in texts]


def _differing(old: Codec, new: Codec, texts: list[str]) -> Iterator[bool]:
    """An entry that has moved is reported as that, and is no fault of a part."""
    for before, after in zip(_ids_each(old, texts), _ids_each(new, texts), strict=True):
        if before is None or after is None or before == after:
            yield before is not None and after is None
        else:
            yield list(map(old.string_of, before)) != list(map(new.string_of, after))


def around_texts(old: Codec, new: Codec, *, with_pair: bool = True) -> Example | None:
    """Where the post-processor writes other tokens around the same text, or around a pair."""
    has_types = "token_type_ids" in old.settings.get("model_input_names", ["token_type_ids"])
    for texts in (_PAIR[:1], _PAIR)[: 1 + with_pair]:
        condition = f'with "{texts[-1]}" as its pair, ' if texts[1:] else ""
        try:
            bodies = [old.body(it, details=True) for it in texts]
            before = old.join(bodies, details=True)
        except TokplayError:
            continue
        try:
            after = new.join(bodies, details=True)
            fed = new.join([new.body(it) for it in texts])
        except TokplayError as error:
            return {"text": texts[0], "result": f"{condition}now fails: {error}"}
        if before.ids != after.ids:
            result = contrast_ids(old, before.ids, new, fed.ids)
        elif has_types and before.types != after.types:
            result = f"had the type ids {list(before.types)}, and now has {list(after.types)}"
        else:
            continue
        return {"text": texts[0], "result": condition + result}
    return None


def _without_entries(tokenizer: Codec, ids: set[int]) -> Codec:
    if not ids:
        return tokenizer
    model = dict(tokenizer.export["model"])
    model["tokens"] = [None if n in ids else it for n, it in enumerate(model["tokens"])]
    if "merges" in model:
        kept = list(map(ids.isdisjoint, zip(*model["merges"].values(), strict=True)))
        sides = model["merges"].items()
        model["merges"] = {side: array("i", compress(it, kept)) for side, it in sides}
    if "scores" in model:  # The lowest score sets that of an unknown character.
        model["scores"] = [0.0 if n in ids else it for n, it in enumerate(model["scores"])]
    added_tokens = [it for it in tokenizer.export["added_tokens"] if it["id"] not in ids]
    return altered(tokenizer, {"model": model, "added_tokens": added_tokens}) or tokenizer


def _with_part(old: Codec, new: Codec, part: str) -> Codec:
    """The old tokenizer with one part of the new one."""
    before, after = old.export["model"], new.export["model"]
    taken: dict[str, Any]
    if part == "special_tokens":
        taken = {"added_tokens": new.export["added_tokens"], "settings": new.settings}
    elif part in _STAGES:
        taken = {part: new.export.get(part)}
    elif before["type"] != after["type"]:
        taken = {"model": after}
    else:
        options, tables = (after, before) if part == "model" else (before, after)
        model = {key: it for key, it in options.items() if key not in TABLES}
        taken = {"model": model | {key: it for key, it in tables.items() if key in TABLES}}
    return altered(old, taken) or new


def altered(tokenizer: Codec, parts: dict[str, Any]) -> Codec | None:
    if "model" in parts:
        parts = {**parts, "model": with_fresh_cuts(parts["model"])}
    try:
        return Codec(cast("Export", {**tokenizer.export, **parts}))
    except TokplayError:  # Such as a preset without its tokens.
        return None


def _marks_kept(tokenizer: Codec, added: set[int]) -> dict[int, None]:
    """A table that deletes the combining marks of the scripts in which entries were added.

    Such entries may need a split pattern that keeps marks with letters, and are then its cause.
    """
    vocabulary = tokenizer.vocabulary
    entries = (it for it in added if not vocabulary.is_added(it))
    scripts = set(map(script_of, set("".join(map(vocabulary.text_of, entries)))))

    def is_kept(character: str) -> bool:
        kind = category(character)  # A mark may be newer than Python's tables.
        return kind == "Cn" or (kind[0] == "M" and script_of(character) in scripts)

    return dict.fromkeys(map(ord, filter(is_kept, map(chr, range(0x20000 if scripts else 0)))))
