"""Long tools and streamed files, as the worker drives them."""

import json
import sys
from itertools import count
from types import SimpleNamespace

import pytest

from tokplay_core.errors import TokplayError
from tokplay_core.page import bridge


@pytest.fixture
def start(monkeypatch):
    """Run a function as a tool, on a clock that gives each slice three steps."""
    ticks = count()
    monkeypatch.setattr(bridge, "monotonic", lambda: next(ticks) * 0.02)
    worker = bridge.Bridge()

    def ask(operation, files=None, **keywords):
        arguments = SimpleNamespace(to_bytes=json.dumps(keywords).encode)
        return json.loads(worker.answer(operation, arguments, None, files))

    def start(tool, files=None):
        monkeypatch.setitem(sys.modules, "tokplay_core.page.sample", SimpleNamespace(run=tool))
        return ask, ask("tool", files, tool="sample.run", names=[], keywords={})

    return start


def test_a_generator_is_answered_in_slices_with_its_progress(start):
    def tool():
        yield from (step / 10 for step in range(1, 8))
        return "done"

    ask, reply = start(tool)
    progress = []
    while unfinished := reply.get("unfinished"):
        progress.append(unfinished["progress"])
        reply = ask("resume", job=unfinished["job"])
    assert (progress, reply) == ([0.3, 0.6], {"value": "done"})


def test_a_cancelled_generator_is_closed(start):
    closed = []

    def tool():
        try:
            while True:
                yield None
        finally:
            closed.append(True)

    ask, reply = start(tool)
    assert not closed
    ask("cancel", job=reply["unfinished"]["job"])
    assert closed


def test_a_refusal_in_a_later_slice_keeps_its_message(start):
    def tool():
        yield from [0.1] * 4
        raise TokplayError("Row 5 is empty.")

    ask, reply = start(tool)
    assert ask("resume", job=reply["unfinished"]["job"]) == {"error": "Row 5 is empty."}


def test_a_streamed_file_is_read_only_where_it_is_needed(start):
    data, asked = b"first\n" + b"-" * 5_000_000 + b"last", []

    def read(begin, end):
        asked.append(len(data[begin:end]))
        return SimpleNamespace(to_bytes=lambda: data[begin:end])

    def tool(files):
        [file] = files
        first = file.readline()
        file.seek(-4, 2)
        return [file.name, first.decode(), file.read().decode()]

    stream = SimpleNamespace(name="rows.txt", size=len(data), read=read)
    _, reply = start(tool, [("files", SimpleNamespace(streams=[stream]))])
    assert reply == {"value": ["rows.txt", "first\n", "last"]}
    assert sum(asked) < len(data) / 2

    stream.read = lambda *_: None
    _, reply = start(tool, [("files", SimpleNamespace(streams=[stream]))])
    assert "rows.txt could not be read" in reply["error"]
