"""Places where a text can be cut so that its parts, tokenized apart, give the same tokens.

The part after a cut is tokenized with the character before the cut in front, so that nothing is
prepended to it or stripped from it. Every stage must vouch for the two characters at the cut.
"""

from __future__ import annotations

import re
from functools import lru_cache

from tokplay_core.pipeline import Pipeline
from tokplay_core.pipeline.pre_tokenizers.steps import Seam

# Likely places only: each is still proved. A space catches words that end in a vowel sign.
_CANDIDATES = re.compile(r"\w\W|\S ")
_TRIES = 50
_LEAP = 4000


class Cutter:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._steps = [*pipeline.steps, *pipeline.model.safe_cuts()]
        self._safe = lru_cache(4096)(self._prove)
        self._last_safe = ""

    def next_cut(self, text: str, start: int, end: int, slack: int = 0) -> int:
        """A safe cut at or after `start`, or else `end`. Some `slack` can spare it a proof."""
        known = text.find(self._last_safe, start - 1, min(start + slack, end))
        if self._last_safe and known >= 0:
            return known + 1
        tries = 0
        while found := _CANDIDATES.search(text, start - 1, end):
            if self._safe(found[0]):
                self._last_safe = found[0]
                return found.start() + 1
            tries += 1
            start = found.end() + (0 if tries % _TRIES else _LEAP)
        return end

    def _prove(self, pair: str) -> bool:
        pipeline = self._pipeline
        left, right = pair[0], pair[1]
        if not pipeline.added.before_normalizer.separable(left, right):
            return False
        normalized = (
            pipeline.normalizer.across(left, right) if pipeline.normalizer else (left, right)
        )
        if normalized is None or not pipeline.added.after_normalizer.separable(*normalized):
            return False
        seam: Seam | None = Seam(*normalized)
        for step in self._steps:
            seam = seam and step.across(seam)
            if seam and seam.separated:
                return True
        return False
