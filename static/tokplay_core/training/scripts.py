"""Keeps new entries to some scripts, so that text in all others keeps its ids."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

from tokplay_core.errors import TokplayError
from tokplay_core.spelling import did_you_mean
from tokplay_core.unicode.charset import CharSet
from tokplay_core.unicode.script_data import SCRIPTS
from tokplay_core.unicode.scripts import script_of

_SHARED = ("Common", "Inherited", "Any")
_JAPANESE = ["Han", "Hiragana", "Katakana"]
_LEAST_KANA_SHARE = 0.1
_BLOCK = 64
"""So many characters share all but their last byte in UTF-8."""
_CONTINUATIONS = [bytes([byte]) for byte in range(0x80, 0xC0)]
_UNFINISHED = re.compile(rb"(?:[\xc2-\xef]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z")


class Scripts:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(dict.fromkeys(map(_known_name, names)))
        listed = CharSet.union(CharSet.unpack(SCRIPTS[name]) for name in self.names)
        # Unicode puts a script's later additions in the gaps between its characters.
        blocks = {point - point % _BLOCK for point in listed.bounds}
        whole = ("".join(map(chr, range(start, start + _BLOCK))) for start in blocks)
        self.characters = listed | CharSet.of("".join(filter(self._is_only_ours, whole)))
        self._begins_only_ours = cache(self._check_completions)

    @classmethod
    def main(cls, characters: Mapping[str, int]) -> Scripts:
        """The script of most of a corpus's letters, or the three that Japanese is written in."""
        counts: Counter[str] = Counter()
        for character, times in characters.items():
            if (name := script_of(character)) not in _SHARED:
                counts[name] += times
        if not counts:
            raise TokplayError("The corpus has no letters. Give text in the language to learn.")
        name = max(sorted(counts), key=counts.__getitem__)
        has_kana = counts["Hiragana"] + counts["Katakana"] > _LEAST_KANA_SHARE * counts[name]
        return cls(_JAPANESE if name in _JAPANESE and has_kana else [name])

    def __str__(self) -> str:
        return ", ".join(self.names)

    def occur_in(self, text: str) -> bool:
        return any(character in self.characters for character in set(text))

    def own(self, entry: bytes) -> bool:
        """Whether these bytes occur only in text in our scripts, and hold no other's letter."""
        found = set(map(script_of, entry.decode(errors="ignore"))).difference(_SHARED)
        if found:
            return found.issubset(self.names)
        # Of part of a character, only its start tells the script.
        start = _UNFINISHED.search(entry)
        return start is not None and self._begins_only_ours(start[0])

    def _check_completions(self, start: bytes) -> bool:
        lacks_two = len(start) == 1 and start[0] >= 0xE0
        starts = [start + byte for byte in _CONTINUATIONS] if lacks_two else [start]
        whole = b"".join(part + byte for part in starts for byte in _CONTINUATIONS)
        return self._is_only_ours(whole.decode(errors="ignore"))

    def _is_only_ours(self, text: str) -> bool:
        found = set(map(script_of, text)) - {"Any"}
        return bool(found) and found.issubset(self.names)


def _known_name(name: str) -> str:
    known = {script.lower(): script for script in SCRIPTS if script not in _SHARED}
    if script := known.get(re.sub(r"[\s_-]", "", name).lower()):
        return script
    hint = did_you_mean(name, known.values()) or " Give a name such as Devanagari or Cyrillic."
    raise TokplayError(f'"{name}" is not one of Unicode\'s scripts.{hint}')
