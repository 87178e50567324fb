"""Rewrites each character on its own, with C-level calls on the whole text."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, count, islice

from tokplay_core.normalizers.base import Normalized
from tokplay_core.normalizers.edits import Edit, Memo, occurrences, splice

# Up to this many characters, a pass of `str.replace` for each beats one look-up per character.
_FEW = 48
# An edit costs about as much as tracking this many characters in bulk.
_EDIT_COST = 8

# A text's shape has one byte for each character that is kept, added or dropped.
_KEPT, _ADDED, _DROPPED = "\1", "\0", "\2"
_ADVANCES = bytes.maketrans(b"\2", b"\1")
_IS_OUTPUT = bytes.maketrans(b"\0\2", b"\1\0")


class CharacterMap:
    def __init__(self, convert: Callable[[str], str]) -> None:
        self.outputs = Memo(convert)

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
            return self._apply_in_bulk(text, survey)
        return splice(self.swap(text, survey), resizing_edits(text, survey))

    def swap(self, text: str, survey: dict[str, str]) -> str:
        """Make only the changes of one character for another, which move nothing."""
        swaps = {old: new for old, new in survey.items() if old != new and len(new) == 1}
        plain, targets = self._ascii
        chained = swaps and not swaps.keys().isdisjoint([*swaps.values(), *targets.decode()])
        if chained or len(swaps) > _FEW:
            return text.translate(self._table({old: swaps.get(old, old) for old in survey}))
        if plain != targets:
            text = text.encode().translate(bytes.maketrans(plain, targets)).decode()
        for old, new in swaps.items():
            text = text.replace(old, new)
        return text

    def _table(self, outputs: dict[str, str]) -> dict[int, str]:
        """Every character is listed, since `str.translate` is slow on those that it misses."""
        plain, targets = self._ascii
        return str.maketrans(outputs) | dict(zip(plain, targets.decode(), strict=True))

    def _apply_in_bulk(self, text: str, survey: dict[str, str]) -> Normalized:
        shapes = dict.fromkeys(self._ascii[0], _KEPT)
        for old, new in survey.items():
            shapes[ord(old)] = _KEPT.ljust(len(new), _ADDED) if new else _DROPPED
        shape = text.translate(shapes).encode()
        positions = islice(accumulate(shape.translate(_ADVANCES), initial=-1), 1, None)
        origins = list(compress(positions, shape.translate(_IS_OUTPUT)))
        return text.translate(self._table(survey)), origins

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        before, after = self.outputs[left], self.outputs[right]
        return (before[-1], after[0]) if before and after else None


def resizing_edits(text: str, survey: dict[str, str], clusters: Sequence[Edit] = ()) -> list[Edit]:
    """The clusters' edits, and one for each character outside them that changes in length."""
    resized = _resized(survey)
    if not resized:
        return list(clusters)
    positions: Iterator[int]
    if len(resized) > _FEW:
        positions = compress(count(), map(resized.__contains__, text))
    else:
        stand_in = next(iter(resized))
        marked = text
        for character in resized:
            marked = marked.replace(character, stand_in)
        positions = occurrences(marked, stand_in)
    taken = {index for start, end, _, _ in clusters for index in range(start, end)}
    changes = {old: (new, (0,) * len(new)) for old, new in resized.items()}
    edits = [(at, at + 1, *changes[text[at]]) for at in positions if at not in taken]
    return sorted([*edits, *clusters]) if clusters else edits


def _resized(survey: dict[str, str]) -> dict[str, str]:
    return {old: new for old, new in survey.items() if len(new) != 1}
