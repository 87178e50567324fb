"""Dropped files, and the tokenizers that a visitor keeps."""

import json

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.support.browser import open_site
from tests.support.samples import small_bpe
from tests.support.screen import (
    drawn_ids,
    expect_counts,
    expect_tokenizer,
    follow_link,
    pick_tokenizer,
    reference,
    with_module,
)
from tests.support.visitor import drop_files, settle
from tests.support.vocabularies import family_folder, tokenizer_json

TEXT = "hi hi there"


def own_entries(page):
    listed = page.evaluate("tokplay.list()")
    return {entry["name"]: entry["id"] for entry in listed if entry["id"].startswith("own-")}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("config.json", b'{"model_type": "gpt2"}', "config.json is a model's config.json"),
        ("scan", b"\x89PNG\r\n\x1a\n\0\0", "scan is a picture"),
        ("merges.txt", b"#version: 0.2\nh i\n", "Add its vocab.json"),
        ("rows.parquet", b"PAR1\x15\0", "Open it in the Dataset tab"),
    ],
)
def test_a_dropped_file_that_is_no_text_is_named_and_the_text_kept(screen, name, data, message):
    screen.fill("#text", "mine")
    drop_files(screen, "#text", (name, data))
    expect(screen.get_by_text(message)).to_be_visible()
    expect(screen.locator("#text")).to_have_value("mine")


def test_a_text_dropped_anywhere_goes_to_the_open_tab(screen):
    follow_link(screen, tool="batch")
    drop_files(screen, "footer", ("rows.txt", b"one\ntwo"))
    expect(screen.locator("textarea:visible").first).to_have_value("one\ntwo")
    follow_link(screen, tool="vocabulary")
    drop_files(screen, "footer", ("rows.txt", b"three"))
    screen.get_by_role("button", name="Open it as text").click()
    expect(screen.locator("#text")).to_have_value("three")


def test_a_text_dropped_while_a_tab_loads_waits_for_that_tab(page, site):
    held = []
    page.route("**/tabs.css", lambda route: held.append(route))
    open_site(page, f"{site.url}#text=mine")
    with page.expect_request("**/tabs.css"):
        page.get_by_role("tab", name="Batch").click()
    drop_files(page, "footer", ("rows.txt", b"one\ntwo"))
    held[0].continue_()
    expect(page.get_by_role("textbox", name="Texts", exact=True)).to_have_value("one\ntwo")
    expect(page.locator("#text")).to_have_value("mine")


def test_own_tokenizers_are_kept_over_a_reload(page, site):
    first, second, third = small_bpe(), small_bpe([("t", "h")]), small_bpe([("h", "i")])
    open_site(page, f"{site.url}#text={TEXT}")
    pair = [("tokenizer.json", tokenizer.to_str().encode()) for tokenizer in (first, second)]
    drop_files(page, "#text", *pair)
    expect_tokenizer(page, "tokenizer.json (2)")
    drop_files(page, "#text", pair[0])
    expect_counts(page, len(first.encode(TEXT)), len(TEXT))

    drop_files(page, "#text", ("vocab.json", json.dumps(third.get_vocab(False)).encode()))
    expect(page.get_by_role("alert")).to_contain_text("Add its merges.txt")
    drop_files(page, "#own", ("merges.txt", b"#version: 0.2\nh i\n"))
    expect_tokenizer(page, "vocab.json")
    own = own_entries(page)
    assert list(own) == ["tokenizer.json", "tokenizer.json (2)", "vocab.json"]

    follow_link(page, tool="compare", text=TEXT, **{"compare.with": ",".join(own.values())})
    page.get_by_role("tab", name="Tokenize").click()
    page.get_by_role("tab", name="Compare").click()
    page.reload()
    for name, tokenizer in zip(own, (first, second, third), strict=True):
        expect(page.get_by_role("checkbox", name=name, exact=True)).to_be_checked()
        encoded = page.evaluate("(args) => tokplay.encode(...args)", [own[name], TEXT])
        assert encoded["ids"] == tokenizer.encode(TEXT).ids

    pick_tokenizer(page, own["vocab.json"])
    page.click("#tokenizer")
    page.get_by_role("button", name="Remove").last.click()
    question = page.get_by_role("listitem").filter(has_text="Keep it")
    question.get_by_role("button", name="Remove").click()
    expect_tokenizer(page, "GPT-2")
    expect(settle(page)).not_to_contain_text("vocab.json")
    assert list(own_entries(page)) == list(own)[:2]


def test_a_hub_id_matches_its_tokenizer_json_and_says_so(page, watch, site):
    text = "a  1"
    ids = Tokenizer.from_file(str(tokenizer_json("smollm2"))).encode(text).ids
    assert ids != reference("smollm2").encode(text)

    def answer(route):
        file = family_folder("smollm2") / route.request.url.rpartition("/")[2]
        found = {"path": file} if file.exists() else {"status": 404}
        route.fulfill(**found, headers={"Access-Control-Allow-Origin": "*"})

    hub = f"{site.manifest['hub']}/"
    page.route(f"{hub}**", answer)
    watch.allow_origin(hub)
    watch.expect("404")
    open_site(page, site.url)
    page.fill("#text", text)
    page.click("#own-open")
    page.get_by_label("model's id").fill("acme/smol")
    page.get_by_role("button", name="Fetch").click()
    expect_tokenizer(page, "acme/smol")
    expect_counts(page, len(ids), len(text))
    assert drawn_ids(page) == ids
    page.locator("#proof summary", has_text="Matches its file; transformers may differ").click()
    expect(page.locator("#proof-details")).to_contain_text("using tokenizer.json as it is")


def test_addresses_on_the_hub(screen):
    hub = "https://huggingface.co"
    folders = {
        "gpt2": "gpt2/resolve/main",
        " a/b@v1.0 ": "a/b/resolve/v1.0",
        f"{hub}/a/b.c/?x=1#y": "a/b.c/resolve/main",
        "hf.co/a/b/tree/v1.0": "a/b/resolve/v1.0",
        f"{hub}/gpt2/blob/main/tokenizer.json": "gpt2/resolve/main",
        f"{hub}/a/b/tree/main/tokenizer_2": "a/b/resolve/main/tokenizer_2",
        f"{hub}/a/b/blob/refs%2Fpr%2F1/c/tokenizer.json": "a/b/resolve/refs%2Fpr%2F1/c",
    }
    refused = ["https://example.org/a/b", f"{hub}/a/../b", f"{hub}/datasets/a/b", ""]
    script = """({ readHubAddress }, [hub, models]) => models.map((model) => {
      try { return readHubAddress(hub, model).folder } catch { return null }
    })"""
    found = with_module(screen, "engine/hub.js", script, [hub, [*folders, *refused]])
    assert found == [f"{hub}/{folder}/" for folder in folders.values()] + [None] * len(refused)
