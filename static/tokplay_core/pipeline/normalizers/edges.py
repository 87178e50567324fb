"""The normalizers that touch only the ends of a text."""

from tokplay_core.encoding import repeated
from tokplay_core.export.components import Spec, field
from tokplay_core.pipeline.normalizers import Normalized, Normalizer
from tokplay_core.pipeline.normalizers.edits import positions
from tokplay_core.unicode.tables import members, table


class Prepend(Normalizer):
    takes_empty_spans = True

    def __init__(self, spec: Spec) -> None:
        self._prefix = field(spec, "prepend", str)

    def normalize(self, text: str) -> Normalized:
        if not text:
            return text, None
        origins = repeated(0, len(self._prefix)) + positions(len(text))
        if not self._prefix:
            # The library lends the first character's span to the prefix, and then borrows it back.
            origins[0] = -1
        return self._prefix + text, origins

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        return left, right


class Strip(Normalizer):
    def __init__(self, spec: Spec) -> None:
        self._strips_left = field(spec, "strip_left", bool)
        self._strips_right = field(spec, "strip_right", bool)

    def normalize(self, text: str) -> Normalized:
        whitespace = members("whitespace")
        kept = text.lstrip(whitespace) if self._strips_left else text
        start = len(text) - len(kept)
        if self._strips_right:
            kept = kept.rstrip(whitespace)
        return kept, positions(start + len(kept))[start:] if start else None

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        return None if left in table("whitespace") else (left, right)
