"""Rewrites each character on its own, with C-level calls on the whole text."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, compress, islice

from tokplay_core.memo import TextMemo
from tokplay_core.pipeline.normalizers.base import Normalized
from tokplay_core.pipeline.normalizers.edits import Edit, occurrences, positions, splice
from tokplay_core.unicode.utf8 import CONTINUATION_BYTES

# Up to this many characters, a pass of `str.replace` for each beats one look-up per character.
_FEW = 48
# An edit costs about as much as tracking this many characters in bulk.
_EDIT_COST = 32

# In bulk, a text's shape is read off its UTF-8. These two encode as bytes that no text holds.
_ADDED, _DROPPED = "\udcfe", "\udcff"
_ADVANCES = b"\1" * 0xFE + b"\0\1"
_IS_OUTPUT = b"\1" * 0xFF + b"\0"
_ASCII_UNCHANGED = {point: chr(point) for point in range(128)}


class CharacterMap:
    def __init__(self, convert: Callable[[str], str]) -> None:
        self.outputs = TextMemo(convert)

    @cached_property
    def _ascii(self) -> tuple[bytes, bytes]:
        """The ASCII characters that stay one ASCII character, and what they become."""
        outputs = {byte: self.outputs[chr(byte)].encode() for byte in range(128)}
        plain = bytes(byte for byte, output in outputs.items() if len(output) == 1)
        return plain, b"".join(map(outputs.__getitem__, plain))

    def survey(self, text: str) -> dict[str, str]:
        """What each character of the text becomes, leaving out plain ASCII."""
        distinct = set(text.encode().translate(None, self._ascii[0]).decode())
        return dict(zip(distinct, map(self.outputs.__getitem__, distinct), strict=True))

    def apply(self, text: str, survey: dict[str, str]) -> Normalized:
        resized = _resized(survey)
        if len(resized) > _FEW or sum(map(text.count, resized)) * _EDIT_COST > len(text):
            return self._rewrite(text, survey), _origins_in_bulk(text, survey)
        return splice(self.swap(text, survey), resizing_edits(text, survey))

    def swap(self, text: str, survey: dict[str, str]) -> str:
        """Make only the changes of one character for another, which move nothing."""
        swaps = {old: new if len(new) == 1 else old for old, new in survey.items()}
        return self._rewrite(text, swaps)

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        before, after = self.outputs[left], self.outputs[right]
        return (before[-1], after[0]) if before and after else None

    def _rewrite(self, text: str, outputs: dict[str, str]) -> str:
        plain, targets = self._ascii
        changes = {old: new for old, new in outputs.items() if old != new}
        if len(changes) > _FEW or _would_chain(changes, targets.decode()):
            return _translate(
                text, outputs | dict(zip(plain.decode(), targets.decode(), strict=True))
            )
        if plain != targets:
            text = text.encode().translate(bytes.maketrans(plain, targets)).decode()
        return _replace_each(text, changes)


def resizing_edits(text: str, survey: dict[str, str], clusters: Sequence[Edit] = ()) -> list[Edit]:
    """The clusters' edits, and one for each character outside them that changes in length."""
    changes = {old: (new, (0,) * len(new)) for old, new in _resized(survey).items()}
    if not changes:
        return list(clusters)
    marked = _mark(text, survey, dict.fromkeys(changes, _DROPPED))
    taken = {index for start, end, _, _ in clusters for index in range(start, end)}
    places = occurrences(marked, _DROPPED)
    edits = [(at, at + 1, *changes[text[at]]) for at in places if at not in taken]
    return sorted([*edits, *clusters]) if clusters else edits


def _origins_in_bulk(text: str, survey: dict[str, str]) -> list[int]:
    marks = {
        old: old.ljust(len(new), _ADDED) if new else _DROPPED
        for old, new in _resized(survey).items()
    }
    data = _mark(text, survey, marks).encode(errors="surrogateescape")
    advances = data.translate(_ADVANCES, CONTINUATION_BYTES)
    sources: Iterable[int] = positions(len(text))
    if 0 in advances:
        sources = islice(accumulate(advances, initial=-1), 1, None)
    return list(compress(sources, data.translate(_IS_OUTPUT, CONTINUATION_BYTES)))


def _resized(survey: dict[str, str]) -> dict[str, str]:
    return {old: new for old, new in survey.items() if len(new) != 1}


def _mark(text: str, survey: dict[str, str], marks: dict[str, str]) -> str:
    if len(marks) > _FEW:
        return _translate(text, {old: old for old in survey} | marks)
    return _replace_each(text, marks)


def _would_chain(changes: dict[str, str], written_first: str) -> bool:
    """Whether one pass of `str.replace` could change what another has written."""
    written = "".join(new.replace(old, "") for old, new in changes.items())
    return bool(changes) and not changes.keys().isdisjoint(written_first + written)


def _replace_each(text: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


def _translate(text: str, outputs: dict[str, str]) -> str:
    """`str.translate` is slow on a character that it misses, so list the unchanged ones too."""
    return text.translate(_ASCII_UNCHANGED | {ord(old): new for old, new in outputs.items()})
