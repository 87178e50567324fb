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
        return self._walk(text)[0]

    def may_start_key(self, text: str) -> bool:
        """Whether `lookup` might find something for this text with more after it."""
        return self._walk(text)[1]

    def _walk(self, text: str) -> tuple[str | None, bool]:
        """Goes on past the first key, as the library does, and so meets the same damage."""
        units = self._units
        starts = []
        followed = True
        try:
            position = _offset(units[0])
            for byte in text.encode():
                if not byte or (unit := units[position ^ byte]) & (_VALUE_BIT | 0xFF) != byte:
                    followed = False
                    break
                position ^= byte ^ _offset(unit)
                if unit & _ENDS_A_KEY:
                    starts.append(units[position] & ~_VALUE_BIT)
            if not starts:
                return None, followed
            end = self._replacements.index(0, starts[0])
            return self._replacements[starts[0] : end].decode(), True
        except (IndexError, ValueError) as error:
            raise _damaged() from error


def _offset(unit: int) -> int:
    return unit >> 10 << (8 if unit & (1 << 9) else 0)


def _damaged() -> TokplayError:
    cause = ValueError("its precompiled_charsmap points outside itself")
    return malformed("The normalizer Precompiled", cause)
