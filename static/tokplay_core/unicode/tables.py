"""Sets of characters, as probed from the reference library by scripts/probe_unicode.py."""

from functools import cache

from tokplay_core.unicode.charset import CharSet
from tokplay_core.unicode.table_data import LOWERCASE, TABLES


@cache
def table(name: str) -> CharSet:
    return CharSet.unpack(TABLES[name])


@cache
def members(name: str) -> str:
    """All the characters of a small table, in order."""
    return "".join(map(chr, table(name).points()))


@cache
def _lowercase() -> dict[int, str]:
    return dict(zip(table("capital").points(), LOWERCASE.split(), strict=True))


def lowercase(points: list[int]) -> dict[int, str]:
    """The small letters for those of the code points that are capitals."""
    return {point: _lowercase()[point] for point in _lowercase().keys() & points}
