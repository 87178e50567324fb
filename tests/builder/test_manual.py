"""The examples and the links in the manual."""

import doctest
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import tokplay
from tests.support.commands import invoke
from tests.support.programs import ROOT
from tests.support.samples import small_json, small_ranks
from tests.support.vocabularies import ranks_file
from tokplay.config import Config, Example, TokenizerEntry
from tokplay.sources.catalog import catalog

# Their commands read files that this test does not have.
NEED_FILES = ("checking.md", "datasets.md", "training.md")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(name, language):
    found = re.findall(rf"(?s)```{language}\n(.*?)```", page(name))
    assert found
    return found


def pages_with(language):
    """Every page's examples are run. A block that cannot be run is marked `sh` or `python`."""
    names = sorted(path.name for path in (ROOT / "docs").glob("*.md"))
    return [name for name in names if f"```{language}\n" in page(name)]


@pytest.mark.parametrize("name", pages_with("pycon"))
def test_python_examples(name):
    source = json.dumps(str(ranks_file("qwen-vl")))
    Path("tokplay.toml").write_text(
        f'[[tokenizer]]\nid = "qwen-vl"\npreset = "qwen-vl"\nsource = {source}', "utf-8"
    )
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(name, "pycon")), {}, name, name, 0
    )
    assert doctest.DocTestRunner().run(session).failed == 0


@pytest.mark.parametrize("name", [name for name in pages_with("console") if name not in NEED_FILES])
def test_commands_print_what_the_page_shows(name):
    for step in "".join(blocks(name, "console")).split("$ tokplay ")[1:]:
        command, _, output = step.partition("\n")
        assert invoke(*shlex.split(command)).stdout == output


def test_configs_build():
    Path("vocab").mkdir()
    Path("vocab/tokenizer.json").write_text(small_json(), "utf-8")
    Path("vocab/own.tiktoken").write_text(small_ranks())
    Path("vocab/LICENSE").write_text("Terms")
    shutil.copy(ranks_file("qwen-vl"), "vocab")
    Path("tokplay.toml").write_text("\n".join(blocks("configuration.md", "toml")), "utf-8")
    assert (tokplay.build() / "index.html").is_file()


def test_every_key_and_catalog_name_is_documented():
    for key in {**Config.model_fields, **TokenizerEntry.model_fields, **Example.model_fields}:
        assert re.search(rf"`(\[\[)?{key}(\]\])?`", page("configuration.md")), key
    for name, entry in catalog().items():
        assert f"| `{name}` | {entry.source}" in page("tokenizers.md")


def test_every_link_between_pages_leads_somewhere():
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for source in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", source.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = source.parent / path if path else source
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{source.name}: {path}#{anchor}")
    assert broken == []
