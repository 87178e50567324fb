"""Rewrites each character on its own."""

from __future__ import annotations

from array import array
from collections.abc import Callable

from tokplay_core import kernel
from tokplay_core.pipeline.normalizers.base import Normalized

SHORT_TEXT = 400
"""Up to this length, Python is done before a call to the kernel would be."""


class CharacterMap(dict[int, str]):
    """What each code point becomes, worked out when it is first met."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert
        self._resized: set[str] = set()

    def __missing__(self, point: int) -> str:
        output = self._convert(chr(point))
        if len(output) != 1:
            self._resized.add(chr(point))
        return self.setdefault(point, output)

    def apply(self, text: str) -> Normalized:
        if len(text) > SHORT_TEXT and kernel.is_available():
            return self._apply_in_kernel(text)
        mapped = text.translate(self)
        if self._resized.isdisjoint(text):
            return mapped, None
        return mapped, array("i", [at for at, old in enumerate(text) for _ in self[ord(old)]])

    def _apply_in_kernel(self, text: str) -> Normalized:
        """The kernel names the characters that it has not met, and is told what they become."""
        with kernel.shared as running:
            handle = [running.handle(self._convert)]
            lacking, *answer = running.ask(kernel.MAP_CHARACTERS, handle, (), (), "", text)
            if lacking:
                outputs = [self[point] for point in lacking]
                lesson = lacking.tolist(), map(len, outputs), "".join(outputs)
                _, *answer = running.ask(kernel.MAP_CHARACTERS, handle, *lesson, text)
        mapped, origins = answer
        return kernel.as_text(mapped), kernel.as_array(origins) or None
