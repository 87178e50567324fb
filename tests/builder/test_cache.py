from itertools import count

import pytest

from tests.support.faults import at_once, killed_at, with_full_disk
from tests.support.sites import read_folder
from tokplay.support.cache import fingerprint, recall, remember, store
from tokplay_core.errors import TokplayError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKPLAY_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_value_is_made_once_for_each_key():
    assert remember("kind", ["a"], lambda: b"first") == b"first"
    assert remember("kind", ["a"], lambda: b"second") == b"first"
    assert remember("kind", ["b"], lambda: b"third") == b"third"


def test_a_key_is_more_than_its_parts_joined():
    assert fingerprint(["ab", "c"]) != fingerprint(["a", "bc"])


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"]
)
def test_a_damaged_entry_is_made_again(cache, damage):
    store("kind", ["key"], b"value")
    (entry,) = (cache / "kind").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert remember("kind", ["key"], lambda: b"again") == b"again"
    assert recall("kind", ["key"]) == b"again"


def test_a_killed_writer_leaves_the_old_value_or_the_new():
    seen = set()
    for step in count():
        store("kind", ["key"], b"old")
        killed = killed_at(step, store, "kind", ["key"], b"new")
        seen.add(recall("kind", ["key"]))
        if not killed:
            break
    assert seen == {b"old", b"new"}


def test_a_full_disk_is_named_and_loses_nothing(cache):
    store("kind", ["key"], b"old")
    before = read_folder(cache)
    with pytest.raises(TokplayError, match=r"free space.*TOKPLAY_CACHE_DIR"):
        with_full_disk(store, "kind", ["key"], bytes(5000))
    assert read_folder(cache) == before


def write_and_read(value):
    seen = set()
    for _ in range(30):
        store("kind", ["key"], value)
        seen.add(recall("kind", ["key"]))
    return seen


def test_racing_writers_never_show_half_a_value():
    values = [b"a" * 200_000, b"b" * 100_000]
    for seen in at_once(write_and_read, [[value] for value in values]):
        assert seen <= set(values)
