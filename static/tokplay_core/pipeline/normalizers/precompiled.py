"""SentencePiece's rules, applied the way the library does, which is not SentencePiece's way.

A grapheme cluster under six bytes is replaced whole if a key starts it. All other text is looked
up one character at a time.
"""

from collections.abc import Iterator
from functools import cache, cached_property

from tokplay_core.formats.registry import Spec, field
from tokplay_core.memo import TextMemo
from tokplay_core.pipeline.normalizers.base import Normalized
from tokplay_core.pipeline.normalizers.character_map import resizing_edits
from tokplay_core.pipeline.normalizers.characters import PerCharacter
from tokplay_core.pipeline.normalizers.edits import Edit, MarkedRuns, occurrences, splice
from tokplay_core.pipeline.normalizers.sentencepiece_rules import Rules
from tokplay_core.unicode.charset import CharSet
from tokplay_core.unicode.graphemes import always_starts_cluster, is_boundary
from tokplay_core.unicode.tables import members, table

_SHORT_CLUSTER_BYTES = 5


class Precompiled(PerCharacter):
    can_drift = True

    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self._charsmap = Rules(field(spec, "precompiled_charsmap", str))
        self._replacements = TextMemo(self._charsmap.lookup)
        self._candidates = MarkedRuns(_joining, self._possible_starts)

    def normalize(self, text: str) -> Normalized:
        survey = self.characters.survey(text)
        edits = resizing_edits(text, survey, self._cluster_edits(text))
        drift = _join_deletions(edits)
        text, origins = splice(self.characters.swap(text, survey), edits)
        if drift and origins:
            origins = [origin - drift for origin in origins]
        return text, origins

    def drifts(self, text: str) -> bool:
        cluster = _short_cluster(text, 0)
        replacement = self._replacements[cluster] if cluster else None
        return (self._replacements[text[:1]] if replacement is None else replacement) == ""

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if (
            self._prefix_starts_key
            or left in "\r\n"
            or left in _joining()
            or not always_starts_cluster(right)
            # A key might then be `right` with the marks that follow it.
            or (self._replacements[right] is None and self._charsmap.may_start_key(right))
        ):
            return None
        return super().across(left, right)

    @cached_property
    def _prefix_starts_key(self) -> bool:
        """If so, any character might be lost in a cluster with the one before it."""
        return any(map(self._charsmap.may_start_key, members("grapheme_prefix")))

    def _convert(self, character: str) -> str:
        replacement = self._charsmap.lookup(character)
        return character if replacement is None else replacement

    def _possible_starts(self, run: str) -> list[int]:
        """Where in a run of marks a short cluster might start and be found in the map."""
        return [
            index
            for index, character in enumerate(run)
            if (character in table("grapheme_prefix") and self._charsmap.may_start_key(character))
            or (len(head := _head(run, index)) > 1 and self._replacements[head] is not None)
        ]

    def _cluster_edits(self, text: str) -> list[Edit]:
        edits = []
        if "\r" in text and (replacement := self._replacements["\r\n"]) is not None:
            sources = _sources(2, replacement)
            edits = [(at, at + 2, replacement, sources) for at in occurrences(text, "\r\n")]
        return edits if text.isascii() else sorted([*edits, *self._marked_edits(text)])

    def _marked_edits(self, text: str) -> Iterator[Edit]:
        for run_start, _, indexes in self._candidates.find(text):
            for start in map(run_start.__add__, indexes):
                cluster = _short_cluster(text, start)
                if cluster and (replacement := self._replacements[cluster]) is not None:
                    size = len(cluster)
                    yield start, start + size, replacement, _sources(size, replacement)


@cache
def _joining() -> CharSet:
    """Two characters that fit in a short cluster include one of these, or are CR LF."""
    return table("grapheme_joiner") | table("grapheme_prefix")


def _head(text: str, start: int) -> str:
    """As many whole characters as would fit in a short cluster."""
    data = text[start : start + _SHORT_CLUSTER_BYTES].encode()
    return data[:_SHORT_CLUSTER_BYTES].decode(errors="ignore")


def _short_cluster(text: str, start: int) -> str:
    """The cluster that starts here, if one does, and it is short, and not a lone character."""
    if is_boundary(text, start):
        for end in range(start + 1, start + len(_head(text, start)) + 1):
            if is_boundary(text, end):
                return text[start:end] if end > start + 1 else ""
    return ""


def _sources(length: int, replacement: str) -> tuple[int, ...]:
    return tuple(min(index, length - 1) for index in range(len(replacement)))


def _join_deletions(edits: list[Edit]) -> int:
    """Copy how the library books a deletion: against the last character that it wrote.

    An added character thereby takes the deleted one's span. At the very start there is nothing
    to book it against, so every offset falls short by the number that this returns.
    """
    drift = 0
    for index, (start, end, replacement, _) in enumerate(edits):
        if replacement:
            continue
        if start == drift:
            drift = end
        elif index:
            previous_start, previous_end, written, sources = edits[index - 1]
            if previous_end == start and len(written) > start - previous_start:
                moved = (*sources[:-1], start - previous_start)
                edits[index - 1] = (previous_start, previous_end, written, moved)
    return drift
