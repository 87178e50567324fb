import os
import shutil
import stat
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

from tests.support.faults import at_once, killed_at, with_full_disk
from tests.support.sites import read_folder
from tokplay.site.output import SiteFolder
from tokplay.support.outputs import swapping
from tokplay_core.errors import TokplayError

OLD = {"index.html": b"old page", "assets/old/main.js": b"old script"}
NEW = {"index.html": b"new page", "assets/new/main.js": b"new script" * 500}


def visible(folder):
    marks = (".tokplay", ".gitattributes")
    return {path: data for path, data in read_folder(folder).items() if path not in marks}


def publish(files, folder, **options):
    SiteFolder(folder, **options).write(files)


@pytest.fixture
def site(tmp_path):
    publish(OLD, tmp_path / "site")
    return tmp_path / "site"


@pytest.fixture
def no_atomic_swap(monkeypatch):
    monkeypatch.setattr(swapping, "_exchange", lambda *_: False)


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
    for attempt in (SiteFolder, lambda folder: publish(NEW, folder)):
        with pytest.raises(TokplayError, match=r"not empty, and is not a site .* --force"):
            attempt(tmp_path)
    assert read_folder(tmp_path) == {name: b"mine"}


def test_a_file_and_the_current_folder_are_refused(site, monkeypatch):
    with pytest.raises(TokplayError, match="is a file"):
        SiteFolder(site / "index.html")
    monkeypatch.chdir(site)
    with pytest.raises(TokplayError, match="current folder"):
        SiteFolder(Path())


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


def publish_often(files, folder, home):
    os.environ["HOME"] = os.environ["TOKPLAY_CACHE_DIR"] = tempfile.tempdir = str(home)
    for number in range(20):
        publish({**files, "number": b"%d" % number}, folder)


def test_two_builds_at_once_leave_one_whole_site(site, tmp_path_factory):
    homes = [tmp_path_factory.mktemp("home") for _ in range(3)]
    at_once(publish_often, [[OLD, site, homes[0]], [NEW, site, homes[1]], [NEW, site, homes[2]]])
    assert list(site.parent.iterdir()) == [site]
    assert visible(site) in [files | {"number": b"19"} for files in (OLD, NEW)]


def test_the_users_folders_keep_their_modes(site):
    modes = {"private": 0o700, "private/sealed": 0o555, "assets/team": 0o770, ".": 0o750}
    for path in modes:
        (site / path).mkdir(exist_ok=True)
        (site / path / "note").touch()
    for path, mode in modes.items():
        (site / path).chmod(mode)
    publish(NEW, site)
    assert {path: stat.S_IMODE((site / path).stat().st_mode) for path in modes} == modes
    assert list(site.parent.iterdir()) == [site]


def test_as_on_windows_with_read_only_files_and_no_is_mount(site, no_atomic_swap, monkeypatch):
    unlink = os.unlink

    def unlink_unless_read_only(path, *, dir_fd=None):
        if not os.stat(path, dir_fd=dir_fd).st_mode & stat.S_IWUSR:
            raise PermissionError(13, "Access is denied", path)
        unlink(path, dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", unlink_unless_read_only)
    monkeypatch.setattr(Path, "is_mount", None)
    (site / ".git").mkdir()
    (site / ".git/object").write_bytes(b"packed")
    (site / ".git/object").chmod(0o444)
    publish(NEW, site)
    assert visible(site) == NEW | {".git/object": b"packed"}
    assert stat.S_IMODE((site / ".git/object").stat().st_mode) == 0o444
    assert list(site.parent.iterdir()) == [site]


def test_finders_files_neither_block_a_build_nor_keep_old_folders(tmp_path):
    (tmp_path / ".DS_Store").touch()
    publish(OLD, tmp_path)
    (tmp_path / "assets/old/.DS_Store").touch()
    publish(NEW, tmp_path)
    assert visible(tmp_path) == NEW


def test_git_with_autocrlf_keeps_a_committed_site_as_it_is(tmp_path):
    def git(*arguments):
        subprocess.run(["git", "-c", "core.autocrlf=true", *arguments], cwd=tmp_path, check=True)

    files = {"index.html": b"a\nb\n", "LICENSE.txt": b"a\r\nb\r\n"}
    publish(files, tmp_path / "docs")
    publish({"index.html": b"a\nb\n"}, tmp_path / "single")
    git("init", "--quiet")
    git("add", ".")
    for folder in ("docs", "single"):
        shutil.rmtree(tmp_path / folder)
    git("checkout", "--", ".")
    assert visible(tmp_path / "docs") == files
    assert (tmp_path / "single/index.html").read_bytes().endswith(b"\r\n")
    publish(NEW, tmp_path / "single")


def test_the_users_own_gitattributes_is_kept(site):
    (site / ".tokplay").write_text("".join(f"{path}\n" for path in OLD))  # As 0.1.0 left it.
    (site / ".gitattributes").write_text("mine")
    for files in (NEW, OLD):
        publish(files, site)
        assert (site / ".gitattributes").read_text() == "mine"


def test_force_replaces_only_the_files_that_are_in_the_way(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    (tmp_path / "notes.txt").write_text("mine")
    publish(NEW, tmp_path, force=True)
    assert (tmp_path / "index.html").read_bytes() == NEW["index.html"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["", "index.html"])
def test_not_even_force_replaces_an_input(tmp_path, name):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(TokplayError, match="is an input"):
        publish(NEW, tmp_path, inputs=[tmp_path / name], force=True)
    assert (tmp_path / "index.html").read_text() == "mine"
