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
    return "".join(chr(point) for bounds in table(name).ranges() for point in range(*bounds))


@cache
def _lowercase() -> dict[str, str]:
    return dict(zip(members("capital"), LOWERCASE.split(), strict=True))


def lowercase(character: str) -> str:
    return character.lower() if character.isascii() else _lowercase().get(character, character)
