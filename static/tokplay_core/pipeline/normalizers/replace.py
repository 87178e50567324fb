"""Replaces a string or an Oniguruma pattern with literal content."""

from tokplay_core.export.components import Spec, field
from tokplay_core.limits import check_growth
from tokplay_core.pipeline.fields import read_pattern
from tokplay_core.pipeline.normalizers import Normalized, Normalizer
from tokplay_core.pipeline.normalizers.edits import splice


class Replace(Normalizer):
    takes_empty_spans = True

    def __init__(self, spec: Spec) -> None:
        self._content = field(spec, "content", str)
        self._pattern = read_pattern(spec)
        self._literal = spec["pattern"].get("String", "")
        self._keeps_places = len(self._literal) == len(self._content) == 1
        if self._keeps_places and self._literal == " ":
            self.space_marker = self._content

    def normalize(self, text: str) -> Normalized:
        if self._keeps_places:
            return text.replace(self._literal, self._content), None
        content, size = self._content, len(self._content)
        spans = self._pattern.spans(text)
        check_growth(len(text), len(text) + sum(size - end + start for start, end in spans))
        # All of the content takes the span of the last character matched, or passed.
        edits = [(start, end, content, (end - start - 1,) * size) for start, end in spans]
        return splice((text, None), edits)

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if not self._pattern.separable(left, right):
            return None
        before = self._at_cut(left, self._content[-1:])
        after = self._at_cut(right, self._content[:1])
        return (before, after) if before and after else None

    def _at_cut(self, character: str, if_matched: str) -> str:
        """What a character beside the cut turns into; nothing when that depends on the text."""
        if character == if_matched or self._pattern.never_matches(character):
            return character
        return if_matched if self._pattern.always_matches(character) else ""
