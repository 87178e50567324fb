"""Normalizers run one after another."""

import re
from array import array
from collections.abc import Iterable

from tokplay_core.errors import UnsupportedError
from tokplay_core.limits import check_growth
from tokplay_core.pipeline.normalizers import Normalized, Normalizer


class Chain(Normalizer):
    def __init__(self, parts: Iterable[Normalizer]) -> None:
        self._steps = [step for part in parts for step in part.steps()]

    def steps(self) -> list[Normalizer]:
        return list(self._steps)

    def normalize(self, text: str) -> Normalized:
        origins: array[int] | None = None
        size = len(text)
        for step in self._steps:
            if origins and origins[0] < 0 and not step.takes_empty_spans:
                raise UnsupportedError(
                    f"The normalizer {step.name} follows one that inserts text before the start, "
                    "which the tokenizers library itself crashes on or garbles. "
                    "Use Prepend for that, or make it the last normalizer."
                )
            text, moved = step.normalize(text)
            check_growth(size, len(text))
            if origins is None:
                origins = moved
            elif moved is None:
                del origins[len(text) :]
            else:
                origins.append(-1)  # where an origin of -1 points
                origins = array("i", [origins[at] for at in moved])
        return text, origins

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        for step in self._steps:
            cut = step.across(left, right)
            if cut is None:
                return None
            left, right = cut
        return left, right

    def drifts(self, text: str) -> bool:
        if not any(step.name == "Precompiled" for step in self._steps):
            return False
        # Only the start matters, and nothing after a safe cut can change that.
        word_end = re.search(r"\w ", text)
        if word_end and self.across(*word_end[0]):
            text = text[: word_end.start() + 1]
        for step in self._steps:
            if step.drifts(text):
                return True
            text = step.normalize(text)[0]
        return False
