"""The writer behind every output option. Each command's own tests check that it uses it."""

import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tokplay import TokplayError
from tokplay.support.outputs import OutputFile

OUT = Path("out")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOKPLAY_CACHE_DIR", str(tmp_path / "cache"))


def output(path=OUT, kind="a table", inputs=(), force=False, **options):
    return OutputFile(Path(path), "--rows", kind, inputs=map(Path, inputs), force=force, **options)


def test_only_an_unchanged_earlier_output_of_the_kind_is_replaced():
    output().write(b"first")
    OUT.chmod(0o600)
    output().write(b"second")
    assert (OUT.read_bytes(), stat.S_IMODE(OUT.stat().st_mode)) == (b"second", 0o600)
    with pytest.raises(TokplayError, match=r"out exists, and is not a tokenizer .* --force"):
        output(kind="a tokenizer")
    OUT.write_bytes(b"edited by hand")
    with pytest.raises(TokplayError, match="--force"):
        output(looks_earlier=lambda _: True)
    output(kind="one without a note", looks_earlier=lambda path: b"hand" in path.read_bytes())
    output(force=True).write(b"third")
    assert OUT.read_bytes() == b"third"


def test_not_even_force_replaces_an_input_under_any_name(monkeypatch):
    Path("model").mkdir()
    for name in ("data", "piped", "model/tokenizer.json"):
        Path(name).write_text("mine")
    Path("soft").symlink_to("data")
    Path("hard").hardlink_to("data")
    with Path("piped").open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        for name in ("data", "model/../data", "soft", "hard", "piped", "model/tokenizer.json"):
            with pytest.raises(TokplayError, match="is an input"):
                output(name, inputs=["data", "model", "-"], force=True)
    for _ in range(2):
        output("model/rows.csv", inputs=["model"]).write(b"rows")


def test_a_link_and_a_pipe_need_force_and_stay_what_they_are():
    Path("target").write_text("mine")
    Path("link").symlink_to("target")
    Path("broken").symlink_to("absent")
    os.mkfifo("pipe")
    for name in ("link", "broken", "pipe"):
        with pytest.raises(TokplayError, match="--force"):
            output(name)
    output("link", force=True).write(b"rows")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(Path("pipe").read_bytes)
        output("pipe", force=True).write(b"rows")
    assert (Path("link").is_symlink(), Path("pipe").is_fifo()) == (True, True)
    assert Path("target").read_bytes() == read.result() == b"rows"


def test_a_dash_is_standard_output(capsysbinary):
    output("-").write(b"rows")
    assert (capsysbinary.readouterr().out, list(Path().iterdir())) == (b"rows", [])


def test_a_failed_run_leaves_the_earlier_output_whole():
    output().write(b"first")

    def fail():
        with output().open() as file:
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert (OUT.read_bytes(), sorted(map(str, Path().iterdir()))) == (b"first", ["cache", "out"])


@pytest.mark.parametrize(("path", "message"), [(".", "is a folder"), ("file/out", "writable")])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(path, message):
    Path("file").touch()
    with pytest.raises(TokplayError, match=message):
        output(path, force=True)
