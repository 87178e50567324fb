"""Replaces a string or an Oniguruma pattern with literal content."""

from collections.abc import Iterable

from tokplay_core.formats.registry import Spec, field
from tokplay_core.pipeline.normalizers.base import Normalized, Normalizer
from tokplay_core.pipeline.normalizers.edits import occurrences, splice
from tokplay_core.regex import compile_pattern, literal_pattern


class Replace(Normalizer):
    takes_empty_spans = True

    def __init__(self, spec: Spec) -> None:
        self._content = field(spec, "content", str)
        pattern = field(spec, "pattern", dict)
        self._literal = ""
        if "String" in pattern:
            self._literal = field(pattern, "String", str)
            self._pattern = literal_pattern(self._literal)
        else:
            self._pattern = compile_pattern(field(pattern, "Regex", str), "oniguruma")

    def normalize(self, text: str) -> Normalized:
        content, size = self._content, len(self._content)
        if len(self._literal) == size == 1:
            return text.replace(self._literal, content), None
        # All of the content takes the span of the last character matched, or passed.
        return splice(
            text,
            [(start, end, content, (end - start - 1,) * size) for start, end in self._spans(text)],
        )

    def _spans(self, text: str) -> Iterable[tuple[int, int]]:
        if self._literal:
            return [(at, at + len(self._literal)) for at in occurrences(text, self._literal)]
        return self._pattern.spans(text) if text else ()

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if self._pattern.may_match_empty() or not self._pattern.separable(left, right):
            return None
        before = self._at_cut(left, self._content[-1:])
        after = self._at_cut(right, self._content[:1])
        return (before, after) if before and after else None

    def _at_cut(self, character: str, if_matched: str) -> str:
        """What a character beside the cut turns into; nothing when that depends on the text."""
        if character == if_matched or self._pattern.never_matches(character):
            return character
        return if_matched if self._pattern.always_matches(character) else ""
