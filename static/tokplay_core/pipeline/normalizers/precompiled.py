"""SentencePiece's rules, applied the way the library does, which is not SentencePiece's way.

A grapheme cluster under six bytes is replaced whole if a key starts it. All other text is looked
up one character at a time.
"""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

from tokplay_core.export.components import Spec, field
from tokplay_core.lazy import lazy
from tokplay_core.pipeline.normalizers import Normalized
from tokplay_core.pipeline.normalizers.characters import PerCharacter
from tokplay_core.pipeline.normalizers.edits import Edit, sources, splice
from tokplay_core.pipeline.normalizers.sentencepiece_rules import Rules
from tokplay_core.regex import Pattern
from tokplay_core.regex.tree import ANY, TEXT_END, UNBOUNDED, Choice, Look, Repeat, Sequence
from tokplay_core.unicode.charset import CharSet
from tokplay_core.unicode.graphemes import always_starts_cluster, is_boundary
from tokplay_core.unicode.tables import members, table

_SHORT_CLUSTER_BYTES = 5


class Precompiled(PerCharacter):
    def __init__(self, spec: Spec) -> None:
        super().__init__(self._convert)
        self._rules = Rules(field(spec, "precompiled_charsmap", str))
        self._may_start_key = lru_cache(4096)(self._rules.may_start_key)
        self._dropped: set[str] = set()
        self._lookup = lru_cache(4096)(self._rules.lookup)

    def normalize(self, text: str) -> Normalized:
        edits = list(self._cluster_edits(text))
        output, origins = splice(self.characters.apply(text), edits)
        if not origins:
            return output, None
        deleted = [start for start, _, replacement, _ in edits if not replacement]
        for character in list(self._dropped):
            deleted += [found.start() for found in re.finditer(re.escape(character), text)]
        return output, _with_deletions_booked(origins, deleted)

    def drifts(self, text: str) -> bool:
        cluster = _short_cluster(text, 0)
        replacement = self._lookup(cluster) if cluster else None
        return (self._lookup(text[:1]) if replacement is None else replacement) == ""

    def across(self, left: str, right: str) -> tuple[str, str] | None:
        if (
            self._prefix_starts_key
            or left in "\r\n"
            or left in _joining()
            or not always_starts_cluster(right)
            # A key might then be `right` with the marks that follow it.
            or (self._lookup(right) is None and self._may_start_key(right))
        ):
            return None
        return super().across(left, right)

    @lazy
    def _prefix_starts_key(self) -> bool:
        """If so, any character might be lost in a cluster with the one before it."""
        return any(map(self._rules.may_start_key, members("grapheme_prefix")))

    def _convert(self, points: list[int]) -> dict[int, str]:
        changes = self._rules.changes(points)
        self._dropped.update([chr(point) for point in changes if not changes[point]])
        return changes

    def _cluster_edits(self, text: str) -> Iterator[Edit]:
        if text.isascii() and "\r" not in text:
            return
        ends = [end for _, end in _up_to_short_cluster().spans(text)]
        # Finding the cluster's end is slow, and needless if no key starts here.
        for start in [end - 1 for end in ends if self._may_start_key(text[end - 1 : end + 1])]:
            cluster = _short_cluster(text, start)
            if cluster and (replacement := self._lookup(cluster)) is not None:
                yield start, start + len(cluster), replacement, sources(len(cluster), replacement)


@cache
def _up_to_short_cluster() -> Pattern:
    """Each match ends with a character that may start a cluster of several, under six bytes."""
    small, joiner = CharSet((0, 0x800)), table("grapheme_joiner")
    joined = Sequence(small, Look(joiner)), Sequence(ANY, Look(joiner & small))
    last = Choice(*joined, table("grapheme_prefix"), CharSet.of("\r"), TEXT_END)
    return Pattern(Sequence(Repeat(ANY, 0, UNBOUNDED, lazy=True), last))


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


def _with_deletions_booked(origins: array[int], deleted: list[int]) -> array[int]:
    """Copy how the library books a deletion: against the last character that it wrote.

    An added character thereby takes the deleted one's span. At the very start there is nothing
    to book it against, so every offset falls short.
    """
    for place in deleted:
        after = bisect_left(origins, place)
        was_added = after > 1 and origins[after - 2] == origins[after - 1] == place - 1
        # A character that is dropped alone may have been kept as part of a cluster.
        if was_added and place not in origins[after : after + 1]:
            origins[after - 1] = place
    drift = origins[0]
    return array("i", [origin - drift for origin in origins]) if drift else origins
