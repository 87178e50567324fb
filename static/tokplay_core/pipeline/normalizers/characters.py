"""The normalizers that look at one character at a time."""

from collections.abc import Callable

from tokplay_core.export.components import Spec
from tokplay_core.pipeline.normalizers import Normalized, Normalizer
from tokplay_core.pipeline.normalizers.character_map import Changes, CharacterMap
from tokplay_core.pipeline.normalizers.edits import splice
from tokplay_core.regex import Pattern
from tokplay_core.unicode.byte_alphabet import spell
from tokplay_core.unicode.tables import lowercase, table

Change = Callable[[str], tuple[str, tuple[int, ...]] | None]
"""What a cluster becomes, with its origins, if its characters alone do not give that."""

_NMT_REMOVED = [*range(0x01, 0x09), 0x0B, *range(0x0E, 0x20), 0x7F, 0x8F, 0x9F]
_NMT_SPACES = "\t\n\f\r\u1680\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2581\ufeff\ufffd"
_NMT = dict.fromkeys(_NMT_REMOVED, "") | dict.fromkeys(map(ord, _NMT_SPACES), " ")


class PerCharacter(Normalizer):
    def __init__(self, changes: Changes) -> None:
        self.characters = CharacterMap(changes)

    def normalize(self, text: str) -> Normalized:
        return self.characters.apply(text)

    def _apply_by_clusters(self, text: str, marks: Pattern, change: Change) -> Normalized:
        """Each character alone, and then again each run of marks with the one before it."""
        clusters = [(start - (start > 0), end) for start, end in marks.spans(text)]
        edits = [(at, end, *found) for at, end in clusters if (found := change(text[at:end]))]
        return splice(self.characters.apply(text), edits)

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        before, after = self.characters.each(left + right)
        return (before[-1], after[0]) if before and after else None


class Lowercase(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(lowercase)


class StripAccents(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(lambda points: dict.fromkeys(table("mark").among(points), ""))


class ByteLevel(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(lambda points: {point: spell(chr(point).encode()) for point in points})


class Nmt(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(lambda _: _NMT)
