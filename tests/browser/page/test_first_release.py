"""Share links and browser storage, exactly as the first release (commit 51a5a0e) wrote them."""

import base64
import json
import zlib
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.screen import expect_counts, reference
from tests.support.visitor import go_to, settle, share

STORED = json.loads(Path(__file__).with_name("stored_by_first_release.json").read_text("utf-8"))


def values_of(fragment):
    values = dict(parse_qsl(fragment, keep_blank_values=True))
    if "z" in values:
        return json.loads(zlib.decompress(base64.urlsafe_b64decode(values["z"] + "==")))
    return values


def expect_tab_to_hold(page, values):
    """Share writes what a tab's controls hold, so a value that was not taken up is missing."""
    settle(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    shared = values_of(urlsplit(share(page)).fragment)
    assert {key: shared.get(key) for key in values} == values


@pytest.mark.parametrize("link", STORED["links"], ids=lambda link: values_of(link)["tool"])
def test_a_link_opens_whole(screen, link):
    values = values_of(link)
    go_to(screen, link)
    expect(screen.locator("#text")).to_have_value(values.pop("text"))
    expect_tab_to_hold(screen, values)


def test_a_draft_and_a_theme_are_restored(page, site):
    page.add_init_script(
        f"""Object.assign(sessionStorage, {json.dumps(STORED["sessionStorage"])});
        Object.assign(localStorage, {json.dumps(STORED["localStorage"])});"""
    )
    open_site(page, site.url)
    [draft] = STORED["sessionStorage"].values()
    values = json.loads(draft)["values"]
    text = values["text"]
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("#text")).to_have_value(text)
    expect_counts(page, len(reference("bert").tokenize(text)), len(text))
    for tool in ("tokenize", "decode", "batch", "chat"):
        page.click(f"#tab-{tool}")
        own = {key: value for key, value in values.items() if key.startswith(f"{tool}.")}
        expect_tab_to_hold(page, own)


def test_back_opens_an_entry_that_holds_the_whole_page(page, site):
    """As commit 00e569a stored the entries of the browser's history."""
    key = next(iter(STORED["sessionStorage"]))
    earlier = [["first", {"values": {"text": "before", "batch.text": "rows"}, "files": []}]]
    draft = {"values": {"text": "after"}, "files": [], "entry": "second"}
    stored = {key: json.dumps(draft), f"{key}#earlier": json.dumps(earlier)}
    page.add_init_script(
        f"""Object.assign(sessionStorage, {json.dumps(stored)});
        history.replaceState({{ tokplay: "first" }}, "");
        history.pushState({{ tokplay: "second" }}, "");"""
    )
    page.goto(site.url)
    expect(page.locator("#text")).to_have_value("after")
    page.go_back()
    expect(page.locator("#text")).to_have_value("before")
    page.click("#tab-batch")
    expect(page.get_by_role("textbox", name="Texts", exact=True)).to_have_value("rows")
