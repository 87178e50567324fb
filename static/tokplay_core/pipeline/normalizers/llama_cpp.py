"""The two normalizers that llama.cpp has, which no tokenizer.json names."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from unicodedata import normalize

from tokplay_core.export.components import Spec, field
from tokplay_core.pipeline.normalizers import Normalized
from tokplay_core.pipeline.normalizers.characters import PerCharacter
from tokplay_core.pipeline.normalizers.edits import Edit, sources, splice
from tokplay_core.pipeline.normalizers.sentencepiece_rules import Rules
from tokplay_core.regex.llama_cpp import categories
from tokplay_core.unicode.tables import table


class LlamaBertNormalizer(PerCharacter):
    """Of a character's decomposition only the first part is kept. Separate accents stay."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self._printing = categories("l", "n", "m", "p", "s")
        self._control = categories("cc", "cf", "co")

    def _convert(self, points: list[int]) -> dict[int, str]:
        printing = self._printing.among(points)
        changes = {point: normalize("NFD", chr(point))[0].lower()[0] for point in printing}
        changes |= dict.fromkeys([*self._control.among(points), 0xFFFD], "")
        return changes | dict.fromkeys(table("whitespace").among(points), " ")


class LongestRule(PerCharacter):
    """SentencePiece's rules, applied its own way: at each place, the longest key that fits."""

    def __init__(self, spec: Spec) -> None:
        self._rules = Rules(field(spec, "precompiled_charsmap", str))
        super().__init__(self._rules.changes)
        self._kept: list[str] = sorted(field(spec, "kept", list))
        self._opens = lru_cache(1 << 16)(self._may_open)

    def normalize(self, text: str) -> Normalized:
        return splice(self.characters.apply(text), list(self._edits(text)))

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        return None

    def _is_kept(self, text: str) -> bool:
        """Whatever starts a user-defined token is passed over."""
        at = bisect_left(self._kept, text)
        return at < len(self._kept) and self._kept[at].startswith(text)

    def _may_open(self, pair: tuple[str, str]) -> bool:
        return self._is_kept(pair[0]) or self._rules.continues("".join(pair))

    def _edits(self, text: str) -> Iterator[Edit]:
        """Where more than one character may go together."""
        pairs = sorted(map("".join, filter(self._opens, set(pairwise(text + "\0")))))
        if not pairs:
            return
        search = re.compile("|".join(map(re.escape, pairs))).search
        padded, end = text + "\0", 0
        while found := search(padded, end):
            start = end = found.start()
            while end < len(text) and self._is_kept(text[start : end + 1]):
                end += 1
            if end > start:
                replacement = text[start:end]
            else:
                end, replacement = self._rules.longest(text, start) or (start + 1, text[start])
            yield start, end, replacement, sources(end - start, replacement)
