"""The Sphinx extension. tests/browser/embed opens what it builds."""

import json
import re

import pytest
from sphinx.cmd.build import main
from tokenizers import pre_tokenizers

from tests.support.figures import write_files
from tests.support.sites import read_manifest

CONF = 'extensions = ["myst_parser", "tokplay.sphinx"]\nexclude_patterns = ["out"]\n'
INDEX = "Home\n====\n\n.. toctree::\n   :glob:\n\n   pages/*\n"


def page(*options, text="one two"):
    lines = "".join(f"   {line}\n" for line in [*options, "", text])
    return f"Page\n====\n\n.. tokplay::\n{lines}"


@pytest.fixture
def build(project):
    write_files(project, {"conf.py": CONF, "index.rst": INDEX})

    def run(files, *options, builder="html"):
        write_files(project, files)
        places = ["-d", project / "out/doctrees", project, project / "out" / builder]
        return main(["-q", "-b", builder, *options, *map(str, places)])

    return run


def test_every_wrong_figure_fails_the_build_by_file_and_line_until_mended(build, capsys):
    files = {
        "pages/count.rst": page(":tokenizer: words.json", ":count: 3"),
        "pages/option.md": "# Page\n\n```{tokplay}\n:tokeniser: words.json\n\none\n```",
        "pages/inline.md": "# Page\n\n```{tokplay} tokenizer=gpt2\none\n```",
    }
    for changed in (files, {}):
        assert build(changed, builder="text") == 1
        errors = capsys.readouterr().err
        assert re.search(r"count\.rst:4: ERROR: count is 3, .* Set count to 2", errors)
        assert re.search(r'option\.md:3: ERROR: .* Did you mean "tokenizer"', errors)
        assert re.search(r"inline\.md:3: ERROR: Write each option on a line", errors)


def test_incremental_and_parallel_builds_follow_pages_and_tokenizers(build, project, save_words):
    def built_ids():
        manifest = read_manifest(out / "_static/tokplay")
        return [entry["id"] for entry in manifest["tokenizers"]]

    out = project / "out/dirhtml"
    files = {f"pages/{n}.rst": page(f":tokenizer: t{n % 2}=words.json") for n in range(6)}
    files["pages/a.rst"] = page(":tokenizer: words.json", text="one-two")
    assert build(files, "-W", "-j", "2", builder="dirhtml") == 0
    assert built_ids() == ["t0", "t1", "words"]
    untouched, changed = out / "pages/0/index.html", out / "pages/a/index.html"
    assert 'src="../../_static/tokplay/embed.js"' in untouched.read_text()
    assert 'data-stat="tokens">1<' in changed.read_text()
    terms = json.loads((out / "searchindex.js").read_text().partition("(")[2][:-1])["terms"]
    assert "two" in terms
    assert not {"1", "token", "charact", "word"} & set(terms)

    written = untouched.stat().st_mtime_ns
    assert build({f"pages/{n}.rst": "Page\n====" for n in (1, 3, 5)}, builder="dirhtml") == 0
    assert built_ids() == ["t0", "words"]
    assert untouched.stat().st_mtime_ns == written

    save_words("words.json", pre_tokenizers.Whitespace)
    assert build({}, builder="text") == 0  # It shares the cache, and must not use the change up.
    assert build({}, builder="dirhtml") == 0
    assert 'data-stat="tokens">3<' in changed.read_text()


@pytest.mark.parametrize(
    ("builder", "path"),
    [("text", "pages/a.txt"), ("latex", "docs.tex"), ("epub", "pages/a.xhtml")],
)
def test_other_builders_get_plain_text(build, project, builder, path):
    files = {"pages/a.rst": page(":tokenizer: words.json")}
    assert build(files, "-D", "project=docs", builder=builder) == 0
    written = (project / "out" / builder / path).read_text()
    assert "one two" in written
    assert "words, 2 tokens: 1 2" in written
    assert not list((project / "out").rglob("embed.js"))


def test_a_single_page_keeps_a_label_on_a_figure(build, project):
    labelled = page(":tokenizer: words.json").replace(".. tokplay", ".. _pair:\n\n.. tokplay")
    assert build({"pages/a.rst": labelled}, "-W", builder="singlehtml") == 0
    html = (project / "out/singlehtml/index.html").read_text()
    assert re.search(r'id="[^"]*pair">\s*<tok-play', html)
    assert 'src="_static/tokplay/embed.js"' in html
