import io
import re
from contextlib import redirect_stderr
from itertools import count

import pytest

from tests.support.commands import run
from tests.support.faults import at_once, killed_at, with_full_disk
from tests.support.samples import small_bpe
from tests.support.sites import read_folder
from tokplay.support.cache import fingerprint, recall, remember, store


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


def warning_of_a_large_entry():
    with redirect_stderr(io.StringIO()) as said:
        store("kind", ["key"], bytes(5000))
    return said.getvalue()


def test_a_full_disk_is_named_and_loses_nothing(cache):
    store("kind", ["key"], b"old")
    before = read_folder(cache)
    assert re.search("free space.*TOKPLAY_CACHE_DIR", with_full_disk(warning_of_a_large_entry))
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


def test_a_cache_that_cannot_be_written_stops_no_count(tmp_path):
    (tmp_path / "file").touch()  # Unlike a folder's mode, this stops root too.
    small_bpe().save(str(tmp_path / "small.json"))
    (tmp_path / "a.txt").write_text("hi there")
    cache = str(tmp_path / "file/cache")
    done = run("count", tmp_path / "small.json", tmp_path / "a.txt", TOKPLAY_CACHE_DIR=cache)
    assert (done.returncode, int(done.stdout)) == (0, len(small_bpe().encode("hi there")))
    assert done.stderr.count("TOKPLAY_CACHE_DIR moves the cache") == 1
