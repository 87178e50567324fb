import gzip
import re

import pytest

from tests.support.sites import build
from tokplay.config import TOOLS, load_config
from tokplay.site.pages import content_security_policy, tab_groups
from tokplay.site.templating import author_blocks
from tokplay_core.errors import TokplayError


def config_with_block(folder, name, data):
    (folder / "blocks").mkdir()
    (folder / "blocks" / name).write_bytes(data)
    (folder / "tokplay.toml").write_text('title = "A & B"\ntemplates = "blocks"')
    return load_config(folder / "tokplay.toml")


def test_a_block_is_a_template_however_it_was_saved(tmp_path):
    config = config_with_block(tmp_path, "Footer.HTML", "<b>{{ title }}</b>".encode("utf-16"))
    assert author_blocks(config)["footer"] == "<b>A &amp; B</b>"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("foter.html", "", r'foter\.html.*"footer"'),
        ("intro.html", "\n{% if %}", r"intro\.html, line 2"),
        ("intro.html", "{{ titel }}", r"intro\.html: 'titel' is undefined"),
    ],
)
def test_a_bad_block_is_named(tmp_path, name, text, message):
    with pytest.raises(TokplayError, match=message):
        author_blocks(config_with_block(tmp_path, name, text.encode()))


def test_the_policy_names_no_other_origin_than_the_hub():
    assert "//" not in content_security_policy(False)
    mirror = content_security_policy("https://hub.example:8443/models")
    assert re.findall(r"\S+//[^; ]+", mirror) == ["https://hub.example:8443"]


def test_little_is_needed_until_tokens_show_and_a_hub_that_is_off_is_not_offered(tmp_path):
    site = build(tmp_path, "gpt2", config="hub = false")
    page = (site / "index.html").read_text("utf-8")
    blocking = re.findall(r'<(?:link rel="stylesheet" href|script src)="([^"]+)"', page)
    sizes = [len(gzip.compress((site / path).read_bytes())) for path in ["index.html", *blocking]]
    assert [path.rpartition("/")[2] for path in blocking] == ["page.css", "early.js"]
    assert sum(sizes) < 60_000
    assert "own-hub" not in page


@pytest.mark.parametrize(
    ("tools", "titles"),
    [
        (list(TOOLS), ["Start here", "Model input", "Tokenizer"]),
        (["decode", "batch", "tokenize"], ["Model input", "Start here"]),
        (["tokenize", "decode", "compare"], [""]),
        (["chat", "decode"], [""]),
    ],
)
def test_tabs_keep_the_authors_order_and_are_grouped_where_it_allows(tools, titles):
    groups = tab_groups(tools)
    assert [title for title, _ in groups] == titles
    assert [tool for _, tabs in groups for tool in tabs] == tools
