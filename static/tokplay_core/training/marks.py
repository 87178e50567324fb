"""Edits a split pattern so that a script's vowel signs and other marks stay with their letters."""

from __future__ import annotations

import re

from tokplay_core.errors import UnsupportedError
from tokplay_core.export.components import Spec
from tokplay_core.export.schema import Export
from tokplay_core.pipeline.pre_tokenizers import GPT2_PATTERN, build_pre_tokenizers
from tokplay_core.pipeline.pre_tokenizers.steps import Piece, apply_steps
from tokplay_core.regex.properties import shorthand
from tokplay_core.training.scripts import Scripts

_LETTER = r"\p{L}"
_CLASS_OR_ESCAPE = re.compile(r"\[(?:\\.|[^\]\\])*\]|\\p\{L\}|\\.")


def cuts_at_marks(export: Export, scripts: Scripts) -> bool:
    """Whether the pre-tokenizer parts a letter of these scripts from a mark that follows it."""
    marks, letters = _of_category(scripts, "m"), _of_category(scripts, "l")
    if not marks or not letters:
        return False
    steps = [step for part in build_pre_tokenizers(export["pre_tokenizer"]) for step in part.steps]
    word = letters[0] + marks[0] + letters[0]
    return len(apply_steps(steps, [Piece(word, range(len(word)))], 1)) > 1


def keep_marks(export: Export, scripts: Scripts) -> Export:
    """Only these scripts' marks count as letters: all of `\\p{M}` would change other scripts."""
    if export["pre_tokenizer"] is None or not cuts_at_marks(export, scripts):
        return export
    marks = _of_category(scripts, "m")
    edited: Export = {**export, "pre_tokenizer": _edit(export["pre_tokenizer"], marks)}
    if cuts_at_marks(edited, scripts):
        raise UnsupportedError(
            "This tokenizer's way of splitting text cannot be edited to keep marks with their "
            "letters without changing other text. Extend it without keeping marks."
        )
    return edited


def _of_category(scripts: Scripts, category: str) -> str:
    members = scripts.characters & shorthand("oniguruma", f"gc={category}")
    return "".join(map(chr, members.points()))


def _edit(spec: Spec, marks: str) -> Spec:
    match spec:
        case {"type": "Sequence", "pretokenizers": parts}:
            return {**spec, "pretokenizers": [_edit(part, marks) for part in parts]}
        case {"type": "Split", "pattern": {"Regex": pattern}}:
            return {**spec, "pattern": {"Regex": _with_marks(pattern, marks)}}
        # A prefix space would be put before each word, once the split is a step of its own.
        case {"type": "ByteLevel", "add_prefix_space": False} if spec.get("use_regex", True):
            split = {
                "type": "Split",
                "pattern": {"Regex": _with_marks(GPT2_PATTERN, marks)},
                "behavior": "Isolated",
                "invert": False,
            }
            return {"type": "Sequence", "pretokenizers": [split, {**spec, "use_regex": False}]}
    return spec


def _with_marks(pattern: str, marks: str) -> str:
    def widen(found: re.Match[str]) -> str:
        part = f"[{_LETTER}]" if found[0] == _LETTER else found[0]
        return part.replace(_LETTER, _LETTER + marks)

    return _CLASS_OR_ESCAPE.sub(widen, pattern)
