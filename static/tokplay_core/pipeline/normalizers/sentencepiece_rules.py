"""Reads SentencePiece's compiled rules: a double-array trie, then the replacements."""

from array import array
from binascii import a2b_base64
from sys import byteorder

from tokplay_core.errors import TokplayError
from tokplay_core.export.components import malformed

_UNIT_BYTES = 4
_VALUE_BIT = 1 << 31
_ENDS_A_KEY = 1 << 8


class Rules:
    def __init__(self, encoded: str) -> None:
        data = a2b_base64(encoded + "=" * (-len(encoded) % 4), strict_mode=True)
        unit_count = int.from_bytes(data[:_UNIT_BYTES], "little") // _UNIT_BYTES
        trie_end = _UNIT_BYTES * (1 + unit_count)
        if not unit_count or len(data) < trie_end:
            raise ValueError("its precompiled_charsmap is empty or cut off")
        self._units = array("I", data[_UNIT_BYTES:trie_end])
        if byteorder == "big":
            self._units.byteswap()
        self._replacements = data[trie_end:].decode().encode() + b"\0"

    def lookup(self, text: str) -> str | None:
        """The replacement for the shortest key that the text starts with."""
        keys, _ = self._walk(text)
        return self._replacement(keys[0][1]) if keys else None

    def changes(self, points: list[int]) -> dict[int, str]:
        """The replacements for those of the characters that are keys."""
        replacements = zip(points, map(self.lookup, map(chr, points)), strict=True)
        return {point: new for point, new in replacements if new is not None}

    def may_start_key(self, text: str) -> bool:
        """Whether `lookup` might find something for this text with more after it."""
        return any(self._walk(text))

    def continues(self, text: str) -> bool:
        """Whether a key starts with all of this text."""
        return self._walk(text)[1]

    def longest(self, text: str, start: int) -> tuple[int, str] | None:
        """The end of the longest key at `start`, and its replacement."""
        keys, _ = self._walk(text, start)
        return (keys[-1][0], self._replacement(keys[-1][1])) if keys else None

    def _walk(self, text: str, start: int = 0) -> tuple[list[tuple[int, int]], bool]:
        """The end and the value of each key on the way, and whether it led to the text's end.

        Goes on past the first key, as the library does, and so meets the same damage.
        """
        units = self._units
        keys: list[tuple[int, int]] = []
        try:
            position = _offset(units[0])
            for at in range(start, len(text)):
                for byte in text[at].encode():
                    if not byte or (unit := units[position ^ byte]) & (_VALUE_BIT | 0xFF) != byte:
                        return keys, False
                    position ^= byte ^ _offset(unit)
                    if unit & _ENDS_A_KEY:
                        keys.append((at + 1, units[position] & ~_VALUE_BIT))
        except IndexError as error:
            raise _damaged() from error
        return keys, True

    def _replacement(self, value: int) -> str:
        try:
            return self._replacements[value : self._replacements.index(0, value)].decode()
        except ValueError as error:
            raise _damaged() from error


def _offset(unit: int) -> int:
    return unit >> 10 << (8 if unit & (1 << 9) else 0)


def _damaged() -> TokplayError:
    cause = ValueError("its precompiled_charsmap points outside itself")
    return malformed("The normalizer Precompiled", cause)
