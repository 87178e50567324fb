"""The normalizers that look at one character at a time."""

from tokplay_core.formats.registry import Spec
from tokplay_core.pipeline.normalizers import Normalized, Normalizer
from tokplay_core.pipeline.normalizers.character_map import Changes, CharacterMap
from tokplay_core.unicode.byte_alphabet import spell
from tokplay_core.unicode.tables import lowercase, table

_NMT_REMOVED = [*range(0x01, 0x09), 0x0B, *range(0x0E, 0x20), 0x7F, 0x8F, 0x9F]
_NMT_SPACES = "\t\n\f\r\u1680\u200b\u200c\u200d\u200e\u200f\u2028\u2029\u2581\ufeff\ufffd"
_NMT = dict.fromkeys(_NMT_REMOVED, "") | dict.fromkeys(map(ord, _NMT_SPACES), " ")


class PerCharacter(Normalizer):
    def __init__(self, changes: Changes) -> None:
        self.characters = CharacterMap(changes)

    def normalize(self, text: str) -> Normalized:
        return self.characters.apply(text)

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
