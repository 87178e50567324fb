"""Rewrites each character on its own."""

from __future__ import annotations

from array import array
from collections.abc import Callable

from tokplay_core import kernel
from tokplay_core.memo import Memo
from tokplay_core.pipeline.normalizers.base import Normalized

SHORT_TEXT = 400
"""Up to this length, Python is done before a call to the kernel would be."""


class CharacterMap:
    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert
        self._outputs = Memo(self._learn)
        self._resized: set[str] = set()
        self.dropped: set[str] = set()
        """Of the characters met so far, those that become nothing."""

    def __getitem__(self, character: str) -> str:
        return self._outputs[ord(character)]

    def apply(self, text: str) -> Normalized:
        if len(text) > SHORT_TEXT and kernel.is_available():
            return self._apply_in_kernel(text)
        mapped = text.translate(self._outputs)
        if self._resized.isdisjoint(text):
            return mapped, None
        return mapped, array("i", [at for at, old in enumerate(text) for _ in self[old]])

    def _apply_in_kernel(self, text: str) -> Normalized:
        """The kernel names the characters that it has not met, and is told what they become."""
        with kernel.shared as running:
            handle = [running.handle(self)]
            lacking, *answer = running.ask(kernel.MAP_CHARACTERS, handle, (), (), "", text)
            if lacking:
                outputs = [self._outputs[point] for point in lacking]
                lesson = lacking.tolist(), map(len, outputs), "".join(outputs)
                _, *answer = running.ask(kernel.MAP_CHARACTERS, handle, *lesson, text)
        mapped, origins = answer
        return kernel.as_text(mapped), kernel.as_array(origins) or None

    def _learn(self, point: int) -> str:
        output = self._convert(character := chr(point))
        if len(output) != 1:
            self._resized.add(character)
        if not output:
            self.dropped.add(character)
        return output
