"""`--single-file`, opened from file:// with the network off."""

import json

import pytest
from playwright.sync_api import expect
from transformers import AutoTokenizer

from tests.support.browser import open_site
from tests.support.engines import REACHES
from tests.support.sites import build
from tests.support.vocabularies import family_folder
from tokplay.config import TOOLS

AWKWARD = '</script><!--<script></style></body> \\1 $& <link href="icon.svg"> ಕನ್ನಡ 😀'
CONFIG = f"""
    title = {json.dumps(AWKWARD, ensure_ascii=False)}
    [[example]]
    title = {json.dumps(AWKWARD, ensure_ascii=False)}
    text = {json.dumps(AWKWARD, ensure_ascii=False)}
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = build(tmp_path_factory.mktemp("one file é"), "gpt2", config=CONFIG, single_file=True)
    [only] = folder.iterdir()
    return only


def test_it_is_small_and_always_the_same(file, tmp_path):
    assert file.name == "index.html"
    assert file.stat().st_size <= 10_000_000
    again = build(tmp_path, "gpt2", config=CONFIG, single_file=True)
    assert (again / "index.html").read_bytes() == file.read_bytes()


def test_every_tool_works_offline(file, new_page, watch):
    page = open_site(new_page(offline=True), file.as_uri())
    gpt2 = AutoTokenizer.from_pretrained(family_folder("gpt2"))
    assert page.title() == AWKWARD
    expect(page.locator("#text")).to_have_value(AWKWARD)
    page.fill("#text", f"Hello {AWKWARD}")
    count = len(gpt2.encode(f"Hello {AWKWARD}"))
    expect(page.locator("[data-stat=tokens]")).to_have_text(str(count))
    assert page.evaluate("(text) => tokplay.encode('gpt2', text)", AWKWARD)["ids"] == gpt2.encode(
        AWKWARD
    )
    tabs = page.get_by_role("tab").all()
    assert len(tabs) == len(TOOLS)
    for tab in tabs:
        tab.click()
        panel = page.get_by_role("tabpanel")
        expect(panel).not_to_be_empty()
        # Requests are answered in order, so this one ends after the tool's own.
        page.evaluate("tokplay.info('gpt2')")
        expect(panel.get_by_role("progressbar")).to_have_count(0)
        expect(page.get_by_role("alert")).to_have_count(0)
    assert [url for url in watch.requests if not url.startswith(("data:", "blob:"))] == [
        file.as_uri()
    ]


def test_a_file_that_was_cut_off_says_so(file, page, tmp_path):
    cut = tmp_path / "cut.html"
    cut.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    page.goto(cut.as_uri())
    expect(page.get_by_role("alert")).to_contain_text("This file is damaged or cut off")


def test_chat_and_the_policy(make_site, page, watch, serve):
    site = make_site("smollm2", config="hub = false", single_file=True)
    [worker] = open_site(page, (site.folder / "index.html").as_uri()).workers
    messages = [{"role": "user", "content": "Hi"}]
    smollm2 = AutoTokenizer.from_pretrained(family_folder("smollm2"))
    expected = smollm2.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    assert page.evaluate("(chat) => tokplay.chat('smollm2', chat)", messages)["ids"] == expected

    other = serve(site.folder, headers={"Access-Control-Allow-Origin": "*"})
    watch.allow_origin(other.url)
    watch.expect("Content Security Policy")
    for scope in (page, worker):
        assert not scope.evaluate(REACHES, other.url)
    assert not other.requests
