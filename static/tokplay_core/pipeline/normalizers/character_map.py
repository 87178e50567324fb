"""Rewrites each character on its own."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable

from tokplay_core import kernel
from tokplay_core.pipeline.normalizers import Normalized

SHORT_TEXT = 400
"""Up to this length, Python is done before a call to the kernel would be."""

Changes = Callable[[list[int]], dict[int, str]]
"""Given some code points, what those that change become. One by one would be far slower."""


class CharacterMap:
    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._outputs: dict[int, str] = {}
        self._resized: set[str] = set()

    def each(self, texts: Iterable[str]) -> list[str]:
        """What each text becomes. A character is worked out when it is first met."""
        texts = list(texts)
        if new := [point for point in map(ord, set("".join(texts))) if point not in self._outputs]:
            changes = self._changes(new)
            self._resized.update([chr(point) for point in changes if len(changes[point]) != 1])
            self._outputs.update(dict(zip(new, map(chr, new), strict=True)) | changes)
        return [text.translate(self._outputs) for text in texts]

    def apply(self, text: str) -> Normalized:
        if len(text) > SHORT_TEXT and kernel.is_available():
            return self._apply_in_kernel(text)
        [mapped] = self.each([text])
        if self._resized.isdisjoint(text):
            return mapped, None
        outputs = self._outputs
        return mapped, array("i", [at for at, old in enumerate(text) for _ in outputs[ord(old)]])

    def _apply_in_kernel(self, text: str) -> Normalized:
        """The kernel names the characters that it has not met, and is told what they become."""
        with kernel.shared as running:
            handle = [running.handle(self)]
            lacking, *answer = running.ask(kernel.MAP_CHARACTERS, handle, (), (), "", text)
            if lacking:
                outputs = self.each(map(chr, lacking))
                lesson = lacking.tolist(), map(len, outputs), "".join(outputs)
                _, *answer = running.ask(kernel.MAP_CHARACTERS, handle, *lesson, text)
        mapped, origins = answer
        return kernel.as_text(mapped), kernel.as_column(origins) or None
