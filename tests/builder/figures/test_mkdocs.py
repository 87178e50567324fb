"""The MkDocs plugin. tests/browser/embed opens what it builds."""

import json
import logging
import os
import re

import pytest
from click.testing import CliRunner
from mkdocs.__main__ import cli
from tokenizers import pre_tokenizers

from tests.support.figures import write_files
from tests.support.programs import ROOT
from tests.support.sites import read_manifest


def figure(options, text="one two"):
    return f"```tokplay {options}\n{text}\n```\n"


@pytest.fixture
def build(project, caplog):
    def run(files, *options, settings="plugins: [search, tokplay]"):
        write_files(project, {"mkdocs.yml": f"site_name: Docs\n{settings}", **files})
        # From another folder: paths are relative to mkdocs.yml.
        result = CliRunner().invoke(cli, ["build", "-f", str(project / "mkdocs.yml"), *options])
        assert not result.exception or isinstance(result.exception, SystemExit)
        return result.exit_code

    logger = logging.getLogger("mkdocs")
    handlers, propagate = logger.handlers[:], logger.propagate
    logger.addHandler(caplog.handler)
    yield run
    logger.handlers, logger.propagate = handlers, propagate


def built_ids(project):
    return [entry["id"] for entry in read_manifest(project / "site/assets/tokplay")["tokenizers"]]


def test_every_wrong_figure_is_named_by_file_and_line(build, project, save_words, caplog):
    save_words("other/words.json")
    page = "---\ntitle: Front matter\n---\n\n" + "\n".join(
        map(figure, ["tokenizer=words.json count=3", "tokenizer=other/words.json", "cont=1"])
    )
    missing = figure("tokenizer=lost.json")
    assert build({"docs/a/page.md": page, "docs/index.md": missing}) == 1
    for message in [
        "a/page.md:5: count is 3, but words cuts this text into 2 tokens: ['one', 'two'].",
        'a/page.md:9: Both words.json and other/words.json have the id "words".',
        'a/page.md:13: "cont" is not a known option. Did you mean "count"?',
        "index.md:1: ",
        str(project / "lost.json"),
    ]:
        assert message in caplog.text
    assert not (project / "site/index.html").exists()


def test_docs_with_no_figure_get_no_playground(build, project):
    assert build({"docs/index.md": "# Home"}, "--strict") == 0
    assert not (project / "site/assets/tokplay").exists()
    assert "embed.js" not in (project / "site/index.html").read_text()


def test_the_config_names_tokenizers_and_a_dirty_build_keeps_them_all(build, project):
    files = {
        "play.toml": 'tools = ["tokenize"]\n[[tokenizer]]\nid = "ours"\n'
        'name = "<i>Ours"\nsource = "words.json"',
        "docs/index.md": figure("count=2"),
        "docs/a/page.md": figure("tokenizer=theirs=words.json"),
    }
    settings = "use_directory_urls: false\nplugins: [search, tokplay: {config: play.toml}]"
    assert build(files, "--strict", settings=settings) == 0
    assert built_ids(project) == ["ours", "theirs"]
    assert "&lt;i&gt;Ours" in (project / "site/index.html").read_text()
    assert 'src="../assets/tokplay/embed.js"' in (project / "site/a/page.html").read_text()

    os.utime(project / "site/index.html", (0, 0))
    assert build({}, "--dirty", settings=settings) == 0
    assert built_ids(project) == ["ours", "theirs"]


def test_a_missing_config_is_named(build, caplog):
    assert build({"docs/index.md": ""}, settings="plugins: [tokplay: {config: no.toml}]") == 1
    assert "no.toml" in caplog.text


@pytest.mark.parametrize("plugins", ["minify, search, tokplay", "tokplay, search, minify"])
def test_a_minifier_leaves_figures_whole_and_search_gets_only_their_text(build, project, plugins):
    page = "# Home\n\nSome   prose\n\n" + figure("tokenizer=words.json view=ids", "one  <two>\n x")
    assert build({"docs/index.md": page}) == 0
    plain = (project / "site/index.html").read_text()
    settings = f"plugins: [{plugins.replace('minify', 'minify: {minify_html: true}')}]"
    assert build({}, "--strict", settings=settings) == 0
    minified = (project / "site/index.html").read_text()
    assert "Some prose" in minified
    drawn = plain[plain.index("<tok-play") : plain.index("</script>", plain.index("</tok-play>"))]
    assert drawn.endswith('<script src="assets/tokplay/embed.js" defer>')
    assert drawn in minified
    index = json.loads((project / "site/search/search_index.json").read_text())
    assert index["docs"][0]["text"].split() == ["Home", "Some", "prose", "one", "<two>", "x"]


def test_each_count_of_a_comparison_is_checked(build, project, save_words, caplog):
    save_words("marks.json", pre_tokenizers.Whitespace)
    options = "tokenizer=words.json with=marks.json"
    page = figure(f"{options} count=1,1", "one-two") + figure(
        "tokenizer=words.json with=words.json"
    )
    assert build({"docs/index.md": page}) == 1
    assert "count is 1,1, but marks cuts this text into 3 tokens" in caplog.text
    assert "Set count to 1,3," in caplog.text
    assert "compared with itself" in caplog.text
    assert build({"docs/index.md": figure(f"{options} count=1,3", "one-two")}) == 0
    assert built_ids(project) == ["marks", "words"]


def test_the_manuals_recipe(build, project):
    recipe = (ROOT / "docs/guides/embed-a-figure.md").read_text("utf-8")
    settings = re.search(r"(?s)```yaml\n(.*?)```", recipe)[1]
    figures = re.findall(r"(?s)````markdown\n(```tokplay.*?)````", recipe)
    assert len(figures) == 3
    assert build({"docs/index.md": "\n".join(figures)}, "--strict", settings=settings) == 0
    assert (project / "site/index.html").read_text("utf-8").count("<tok-play") == 3
