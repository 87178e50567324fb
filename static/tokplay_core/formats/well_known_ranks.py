"""What the well-known ranks files leave out: their patterns and special tokens."""

from __future__ import annotations

from binascii import crc32
from collections.abc import Sequence
from typing import NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export
from tokplay_core.formats.ranks import ranks_export

QWEN_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN_TAGS = [
    *("<ref>", "</ref>", "<box>", "</box>", "<quad>", "</quad>"),
    *("<img>", "</img>", "<imgpad>"),
]
QWEN_NORMALIZER = {"type": "NFC", "unicode": "python"}
QWEN_VL = "Qwen-VL"
_END = "<|endoftext|>"

_R50K = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
_CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_ENDING = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_O200K = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_ENDING}|{_LEAD}{_UPPER}+{_LOWER}*{_ENDING}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_CL100K_SPECIAL = {
    _END: 100257,
    "<|fim_prefix|>": 100258,
    "<|fim_middle|>": 100259,
    "<|fim_suffix|>": 100260,
    "<|endofprompt|>": 100276,
}


class KnownRanks(NamedTuple):
    name: str
    pattern: str
    special_tokens: dict[str, int]

    @property
    def note(self) -> str:
        return f"These are the ranks of {self.name}, so its pattern and special tokens are assumed."


# By the CRC-32 of the tokens, joined with newlines.
_KNOWN = {
    0x4FE18F93: KnownRanks("r50k_base", _R50K, {_END: 50256}),
    0x0EC959C2: KnownRanks("p50k_base", _R50K, {_END: 50256}),
    0x9D49E011: KnownRanks("cl100k_base", _CL100K, _CL100K_SPECIAL),
    0x60B01FBB: KnownRanks("o200k_base", _O200K, {_END: 199999, "<|endofprompt|>": 200018}),
    0x2CA1DB99: KnownRanks(QWEN_VL, QWEN_PATTERN, {}),
}


def recognize(ranks: dict[bytes, int]) -> KnownRanks | None:
    return _KNOWN.get(crc32(b"\n".join(sorted(ranks, key=ranks.__getitem__))))


def qwen_vl_export(ranks: dict[bytes, int], tags: Sequence[str] = QWEN_TAGS) -> Export:
    names = [_END, "<|im_start|>", "<|im_end|>", *(f"<|extra_{n}|>" for n in range(205)), *tags]
    if len(tags) != len(QWEN_TAGS) or len(set(names)) != len(names) or not all(tags):
        raise TokplayError(
            f"Qwen-VL needs nine different tags, in the order {' '.join(QWEN_TAGS)}."
        )
    specials = {name: len(ranks) + place for place, name in enumerate(names)}
    export = ranks_export(ranks, pattern=QWEN_PATTERN, special_tokens=specials)
    export["normalizer"] = dict(QWEN_NORMALIZER)
    for token in export["added_tokens"]:
        token["normalized"] = True
    export["settings"]["roles"] = {"pad": _END, "eos": _END}
    export["preset"] = {"name": "qwen-vl", "tags": [[tag, specials[tag]] for tag in tags]}
    return export
