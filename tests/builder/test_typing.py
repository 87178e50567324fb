"""A user's script that follows the manual passes `mypy --strict`."""

import doctest
import re
import subprocess
import sys

import pytest

from tests.support.programs import ROOT

WRONG = 'import tokplay\n\ntokplay.load("gpt2").encode("Hi")["input_ids"]\ntokplay.lode\n'


def script_of(page):
    """The page's Python. A block marked `python` is for another program, such as a trainer."""
    session = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", page.read_text("utf-8")))
    return "".join(example.source for example in doctest.DocTestParser().get_examples(session))


@pytest.mark.exhaustive
def test_the_manuals_examples_are_well_typed_and_a_mistake_is_not(tmp_path):
    scripts = {"wrong": WRONG}
    for page in (ROOT / "docs").rglob("*.md"):
        scripts[re.sub(r"\W", "_", f"{page.parent.name}_{page.stem}")] = script_of(page)
    assert sum(map(bool, scripts.values())) > 5
    for name, script in scripts.items():
        (tmp_path / f"{name}.py").write_text(script, "utf-8")
    cache = ROOT / ".mypy_cache/manual"
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache, "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    places = re.findall(r"(?m)^(\S+): error", done.stdout)
    assert places == ["wrong.py:3", "wrong.py:4"], done.stdout + done.stderr
