"""How the merges of two BPE models differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tokplay_core.export.components import Spec

Merge = tuple[str, str]
"""Spelt out, since ids may have moved."""


class MergeChanges(NamedTuple):
    added: list[Merge]
    removed: list[Merge]
    reordered: list[Merge]
    ranks: dict[Merge, tuple[int, int]]
    """The old and the new rank, among the merges that both have. Empty if they are all alike."""


def compare_merges(old: Spec, new: Spec) -> MergeChanges:
    if "merges" not in old or "merges" not in new:
        return MergeChanges([], [], [], {})
    if old["merges"] == new["merges"] and new["tokens"].starts_with(old["tokens"]):
        return MergeChanges([], [], [], {})
    before, after = _merges(old), _merges(new)
    new_ranks = {merge: rank for rank, merge in enumerate(filter(before.__contains__, after))}
    shared = filter(after.__contains__, before)
    ranks = {merge: (rank, new_ranks[merge]) for rank, merge in enumerate(shared)}
    reordered = [merge for merge, (one, other) in ranks.items() if one != other]
    return MergeChanges(
        added=[merge for merge in after if merge not in before],
        removed=[merge for merge in before if merge not in after],
        reordered=reordered,
        ranks=ranks if reordered else {},
    )


def _merges(model: Spec) -> dict[Merge, None]:
    """In rank order. One that is listed twice takes its later rank."""
    tokens = list(model["tokens"])
    sides = (map(tokens.__getitem__, model["merges"][side][::-1]) for side in ("left", "right"))
    return dict.fromkeys(reversed(dict.fromkeys(zip(*sides, strict=True))))


def overlapping(changes: MergeChanges) -> Iterator[tuple[str, str, str]]:
    """Three tokens whose middle one two merges compete for, and now the other wins."""
    ranks = changes.ranks
    starting, ending = defaultdict(list), defaultdict(list)
    for merge in ranks:
        starting[merge[0]].append(merge)
        ending[merge[1]].append(merge)
    for middle, firsts in ending.items():
        in_old_order = sorted(ranks[merge] for merge in (*firsts, *starting[middle]))
        if in_old_order == sorted(in_old_order, key=lambda both: both[1]):
            continue
        for first in firsts:
            old, new = ranks[first]
            for second in starting[middle]:
                if (old < ranks[second][0]) != (new < ranks[second][1]):
                    yield first[0], middle, second[1]
