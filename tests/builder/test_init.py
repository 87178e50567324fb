import json
import re
import subprocess
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from tests.support.programs import ROOT, program
from tokplay.cli import main
from tokplay.config import Config, load_config
from tokplay.site.starter import WORKFLOW


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def init(*options):
    return CliRunner().invoke(main, ["init", *options])


def test_the_config_is_valid_and_so_is_every_line_that_it_suggests():
    assert init().exit_code == 0
    assert [entry.source for entry in load_config(None).tokenizer] == ["gpt2", "bert"]
    assert not Path(".github").exists()

    config = Path("tokplay.toml")
    config.write_text(re.sub(r"(?m)^# (?=\w+ = |\[\[)", "", config.read_text()))
    Path("extra.css").touch()
    Path("templates").mkdir()
    assert load_config(None).model_fields_set == set(Config.model_fields)


def test_files_that_exist_are_kept():
    Path("tokplay.toml").write_text("# mine")
    assert init().exit_code == 1
    result = init("--github-pages")
    assert result.exit_code == 0
    assert "Kept your tokplay.toml" in result.output
    assert Path("tokplay.toml").read_text() == "# mine"
    assert Path(WORKFLOW).exists()


def test_the_workflow_and_this_repositorys_own_pass_actionlint():
    init("--github-pages")
    own = list((ROOT / ".github/workflows").glob("*.yml"))
    run = subprocess.run([program("actionlint"), WORKFLOW, *own], capture_output=True, text=True)
    assert (run.returncode, run.stdout, len(own)) == (0, "", 2)


GIT = {"vcs_info": {"vcs": "git", "commit_id": "0123abc"}}


@pytest.mark.parametrize(
    ("origin", "package"),
    [
        ({"url": "https://example.org/t.git", **GIT}, "git+https://example.org/t.git@0123abc"),
        ({"url": "https://example.org/tokplay.whl"}, "https://example.org/tokplay.whl"),
        ({"url": "https://me:secret@example.org/t.git", **GIT}, ""),
        ({"url": "file:///home/me/tokplay"}, ""),
    ],
)
def test_the_workflow_installs_the_tokplay_that_wrote_it(monkeypatch, origin, package):
    read_text = metadata.PathDistribution.read_text
    monkeypatch.setattr(
        metadata.PathDistribution,
        "read_text",
        lambda self, name: (
            json.dumps(origin) if name == "direct_url.json" else read_text(self, name)
        ),
    )
    result = init("--github-pages")
    assert yaml.safe_load(Path(WORKFLOW).read_text())["env"] == {"TOKPLAY_PACKAGE": package}
    assert ("set TOKPLAY_PACKAGE" in result.output) == (not package)
