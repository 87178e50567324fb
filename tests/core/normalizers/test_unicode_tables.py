"""The shipped tables equal what the installed library does now.

When they do not, run `python -m scripts.probe_unicode`.
"""

import pytest

from scripts.probe_unicode import all_characters, probe_composition, probe_lowercase, probe_tables
from scripts.probe_unicode_scripts import probe_scripts
from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet
from tokplay_core.unicode.script_data import SCRIPTS
from tokplay_core.unicode.scripts import script_of
from tokplay_core.unicode.table_data import TABLES
from tokplay_core.unicode.tables import lowercase, members, table


def sample():
    """Both sides of every range's ends, where new characters mostly go, and a spread of others."""
    packed = [*TABLES.values(), *SCRIPTS.values()]
    points = {bound - side for p in packed for bound in CharSet.unpack(p).bounds for side in (0, 1)}
    points.update(range(0x250), range(0, 0x20000, 29), range(0, CODE_POINT_COUNT, 997))
    points.difference_update([-1, CODE_POINT_COUNT], range(0xD800, 0xE000))
    return [chr(point) for point in sorted(points)]


@pytest.fixture(
    scope="module", params=[sample, pytest.param(all_characters, marks=pytest.mark.exhaustive)]
)
def characters(request):
    return request.param()


def test_tables(characters):
    probed = probe_tables(characters)
    assert set(TABLES) == {*probed, *probe_composition([])}
    for name, found in probed.items():
        assert {c for c in characters if c in table(name)} == set(found), name


def test_composition(characters):
    # These tables depend on every composite character, so all of them join the sample.
    characters = sorted({*characters, *members("decomposable")})
    for name, found in probe_composition(characters).items():
        assert {c for c in characters if c in table(name)} == set(found) & set(characters), name


def test_lowercase(characters):
    ours = {chr(point): small for point, small in lowercase(list(map(ord, characters))).items()}
    assert ours == probe_lowercase(characters)


def test_scripts(characters):
    probed = {c: name for name, found in probe_scripts(characters).items() for c in found}
    assert [script_of(c) for c in characters] == [probed.get(c, "Any") for c in characters]
