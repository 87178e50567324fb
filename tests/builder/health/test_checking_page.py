"""The examples and the CI recipe in docs/guides/check-a-tokenizer.md."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import invoke
from tests.support.planted import CORPUS, Model, broken_on_purpose
from tests.support.programs import ROOT, program
from tokplay_core.health.findings import CODES

PAGE = (ROOT / "docs/guides/check-a-tokenizer.md").read_text("utf-8")
REFERENCE = (ROOT / "docs/reference/checking.md").read_text("utf-8")
[WORKFLOW] = re.findall(r"(?s)```yaml\n(.*?)```", PAGE)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("block", re.findall(r"(?s)```console\n\$ tokplay (.*?)```", PAGE), ids=len)
def test_commands_print_what_the_page_shows(block):
    Model().save(Path("v1"))
    broken_on_purpose().save(Path("v2"))
    command, _, shown = block.partition("\n")
    printed = invoke(*shlex.split(command)).stdout
    assert doctest.OutputChecker().check_output(f"...{shown}", printed, doctest.ELLIPSIS), printed


def test_the_workflow_passes_a_sound_extension_and_fails_a_broken_one():
    Path("workflow.yml").write_text(WORKFLOW, "utf-8")
    subprocess.run([program("actionlint"), "workflow.yml"], check=True)
    Path("sample.txt").write_text(CORPUS, "utf-8")
    Model().save(Path("base/tokenizer"))
    extended = Model()
    extended.add_entries("zz")
    extended.merges.append(["z", "z"])
    steps = [shlex.split(step) for step in re.findall(r"run: tokplay (.*)", WORKFLOW)]
    for model, statuses in [(extended, [0, 0]), (broken_on_purpose(), [1, 1])]:
        model.save(Path("tokenizer"))
        assert [invoke(*step).exit_code for step in steps] == statuses


def test_every_code_is_documented():
    folders = [ROOT / "static/tokplay_core/health", ROOT / "builder/tokplay/health"]
    source = "".join(file.read_text("utf-8") for it in folders for file in it.glob("*.py"))
    assert set(CODES) == set(re.findall(r'Finding\(\s+"([a-z-]+)"', source))
    assert set(CODES) == set(
        re.findall(r"(?m)^\| `([a-z-]+)` \| (?:error|warning|note) ", REFERENCE)
    )
