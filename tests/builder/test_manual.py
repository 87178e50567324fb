"""The examples and the links in the manual."""

import doctest
import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import tokplay
from tests.support.commands import invoke
from tests.support.programs import ROOT
from tests.support.samples import small_json, small_ranks
from tests.support.vocabularies import ranks_file
from tokplay.cli import main
from tokplay.config import Config, Example, TokenizerEntry
from tokplay.sources.catalog import catalog

DOCS = ROOT / "docs"
PAGES = sorted(path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md"))
# Their commands read files that this test does not have.
NEED_FILES = (
    "guides/adapt-a-tokenizer.md",
    "guides/check-a-tokenizer.md",
    "guides/count-a-dataset.md",
    "guides/train-a-tokenizer.md",
)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def page(name):
    return (DOCS / name).read_text("utf-8")


def blocks(name, language):
    found = re.findall(rf"(?s)```{language}\n(.*?)```", page(name))
    assert found
    return found


def pages_with(language):
    """Every page's examples are run. A block that cannot be run is marked `sh` or `python`."""
    return [name for name in PAGES if f"```{language}\n" in page(name)]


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
    Path("tokplay.toml").write_text(
        "\n".join(blocks("reference/configuration.md", "toml")), "utf-8"
    )
    assert (tokplay.build() / "index.html").is_file()


def test_every_key_and_catalog_name_is_documented():
    for key in {**Config.model_fields, **TokenizerEntry.model_fields, **Example.model_fields}:
        assert re.search(rf"`(\[\[)?{key}(\]\])?`", page("reference/configuration.md")), key
    for name, entry in catalog().items():
        assert f"| `{name}` | {entry.source}" in page("reference/tokenizers.md")


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_every_command_and_option_is_in_the_reference(name):
    """An option is on the page of commands, or on one that its command's line links to."""
    text = page("reference/commands.md")
    line = re.search(rf"(?m)^- `tokplay {name}\b.*", text)
    assert line
    text += "".join(page(f"reference/{it}") for it in re.findall(r"\]\(([\w-]+\.md)", line[0]))
    parameters = [*main.params, *main.get_command(click.Context(main), name).params]
    options = {word for it in parameters for word in it.opts + it.secondary_opts}
    documented = set(re.findall(r"--[\w-]+", text))
    assert {option for option in options if option.startswith("--")} - documented == set()


def test_the_reference_lists_exactly_the_public_attributes_of_a_tokenizer():
    listed = re.findall(r"(?m)^\| `(\w+)", page("reference/python.md"))
    public = [name for name in dir(tokplay.load("gpt2")) if not name.startswith("_")]
    assert sorted(listed) == public


def test_the_reference_has_every_public_name_of_the_package():
    text = "".join(page(name) for name in PAGES if name.startswith("reference/"))
    assert [name for name in dir(tokplay) if not re.search(rf"`tokplay\.{name}\b", text)] == []


def test_the_contents_list_every_page():
    assert {*re.findall(r"\]\((\w.*?\.md)\)", page("README.md")), "README.md"} == set(PAGES)


def test_every_link_between_pages_leads_somewhere():
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for source in [ROOT / "README.md", *DOCS.rglob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", source.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = source.parent / path if path else source
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{source.relative_to(ROOT)}: {path}#{anchor}")
    assert broken == []
