from itertools import count
from pathlib import Path

import pytest

from tests.support.faults import at_once, killed_at, with_full_disk
from tests.support.sites import read_folder
from tokplay.site import output as output_module
from tokplay.site.output import check_output, publish
from tokplay_core.errors import TokplayError

OLD = {"index.html": b"old page", "assets/old/main.js": b"old script"}
NEW = {"index.html": b"new page", "assets/new/main.js": b"new script" * 500}


def visible(folder):
    return {path: data for path, data in read_folder(folder).items() if path != ".tokplay"}


@pytest.fixture
def site(tmp_path):
    publish(OLD, tmp_path / "site")
    return tmp_path / "site"


@pytest.fixture
def no_atomic_swap(monkeypatch):
    monkeypatch.setattr(output_module, "_exchange", lambda *_: False)


def test_a_new_site_replaces_the_old_and_leaves_nothing_beside_it(site):
    publish(NEW, site)
    assert visible(site) == NEW
    assert not (site / "assets/old").exists()
    assert list(site.parent.iterdir()) == [site]


def test_an_unchanged_site_is_not_touched_but_a_damaged_one_is_mended(site):
    before = (site / "index.html").stat()
    publish(OLD, site)
    assert (site / "index.html").stat().st_ino == before.st_ino
    (site / "index.html").write_text("edited")
    publish(OLD, site)
    assert visible(site) == OLD


@pytest.mark.parametrize("name", ["notes.txt", "index.html", ".hidden"])
def test_a_folder_that_tokplay_did_not_make_is_refused_untouched(tmp_path, name):
    (tmp_path / name).write_text("mine")
    for attempt in (check_output, lambda folder: publish(NEW, folder)):
        with pytest.raises(TokplayError, match="not empty, and tokplay did not make it"):
            attempt(tmp_path)
    assert read_folder(tmp_path) == {name: b"mine"}


def test_a_file_and_the_current_folder_are_refused(site, monkeypatch):
    with pytest.raises(TokplayError, match="is a file"):
        check_output(site / "index.html")
    monkeypatch.chdir(site)
    with pytest.raises(TokplayError, match="current folder"):
        check_output(Path())


def test_files_that_the_user_added_are_kept(site):
    added = {"CNAME": b"example.org", ".git/HEAD": b"ref", "assets/logo.png": b"picture"}
    (site / ".git/refs").mkdir(parents=True)
    for path, data in added.items():
        (site / path).write_bytes(data)
    publish(NEW, site)
    assert visible(site) == NEW | added
    assert (site / ".git/refs").is_dir()


def test_a_file_that_the_user_added_is_never_overwritten(site):
    (site / "icon.svg").write_bytes(b"mine")
    with pytest.raises(TokplayError, match=r"icon.svg was not made by tokplay"):
        publish({**NEW, "icon.svg": b"ours"}, site)
    assert visible(site) == OLD | {"icon.svg": b"mine"}


def test_a_single_file_stands_alone_and_can_be_replaced(site):
    publish({"index.html": b"all in one"}, site)
    assert list(read_folder(site)) == ["index.html"]
    publish(NEW, site)
    assert visible(site) == NEW


def test_a_link_to_the_folder_stays_a_link(site):
    link = site.with_name("link")
    link.symlink_to(site)
    publish(NEW, link)
    assert link.is_symlink()
    assert visible(site) == NEW


def test_killed_at_any_step_the_site_is_whole(site):
    seen = []
    for step in count():
        killed = killed_at(step, publish, NEW, site)
        seen.append(visible(site))
        publish(OLD, site)
        assert list(site.parent.iterdir()) == [site]
        if not killed:
            break
    assert seen == [OLD] * seen.index(NEW) + [NEW] * (len(seen) - seen.index(NEW))
    assert min(seen.count(OLD), seen.count(NEW)) > 1


@pytest.mark.usefixtures("no_atomic_swap")
def test_with_no_atomic_swap_the_next_build_recovers_the_users_files(site):
    (site / "CNAME").write_bytes(b"example.org")
    for step in count():
        killed = killed_at(step, publish, NEW, site)
        publish(OLD, site)
        assert visible(site) == OLD | {"CNAME": b"example.org"}
        if not killed:
            break


def test_a_full_disk_leaves_the_last_site(site):
    with pytest.raises(TokplayError, match="free space"):
        with_full_disk(publish, NEW, site)
    assert visible(site) == OLD
    assert list(site.parent.iterdir()) == [site]


def publish_often(files, folder):
    for number in range(20):
        publish({**files, "number": b"%d" % number}, folder)


def test_two_builds_at_once_leave_one_whole_site(site):
    at_once(publish_often, [[OLD, site], [NEW, site]])
    assert visible(site) in [files | {"number": b"19"} for files in (OLD, NEW)]
