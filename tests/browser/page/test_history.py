"""Undo, Ctrl+Z and Back bring back the visitor's work, in every tab."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site, wait_until_live
from tests.support.screen import expect_counts, pick_tokenizer, reference, upload
from tests.support.visitor import drop_files, go_to, paste, settle, share

WAYS_BACK = {
    "button": lambda page: page.get_by_role("button", name="Undo").click(),
    "keys": lambda page: page.keyboard.press("Control+z"),
    "back": lambda page: page.go_back(),
}


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    expect(page.locator(f"#panel-{name.lower()}")).to_be_visible()
    return page.locator("textarea:visible").first


@pytest.mark.parametrize("way", WAYS_BACK)
@pytest.mark.parametrize("tab", ["Tokenize", "Batch"])
def test_several_replacements_are_undone_in_turn(screen, tab, way):
    box = open_tab(screen, tab)
    box.fill("my own words")
    screen.locator(".example:visible").nth(1).click()
    example = box.input_value()
    screen.get_by_role("button", name="Clear").click()
    go_to(screen, f"tool={tab.lower()}&text=linked")
    expect(box).to_have_value("linked")
    for text in ("", example, "my own words"):
        WAYS_BACK[way](screen)
        expect(box).to_have_value(text)


def test_typing_is_undone_and_redone_in_the_tab_that_holds_it(screen):
    screen.fill("#text", "one three")
    screen.keyboard.press("Control+a")
    screen.keyboard.type("two")
    open_tab(screen, "Batch")
    screen.keyboard.press("Control+z")
    expect(screen.locator("#text")).to_be_visible()
    expect(screen.locator("#text")).to_have_value("one three")
    screen.keyboard.press("Control+Shift+z")
    expect(screen.locator("#text")).to_have_value("two")


def test_a_long_text_bypasses_the_box_and_is_undone_whole(screen):
    text = "word " * 41_000
    count = len(reference("gpt2").encode(text))
    box = screen.locator("#text")
    box.fill("mine")
    screen.set_input_files("#text-file", upload("long.txt", text.encode()))
    expect_counts(screen, count, len(text))
    paste(box, "pasted")
    expect(box).to_have_value("pasted")
    box.press("Control+z")
    expect_counts(screen, count, len(text))
    box.press("Control+z")
    expect(box).to_have_value("mine")
    paste(box, text)
    expect_counts(screen, count, len(text))
    expect(box).not_to_be_editable()


def test_a_double_click_removes_one_message_and_undo_brings_it_back(screen):
    go_to(screen, "tool=chat&tokenizer=smollm2")
    cards = screen.locator("#panel-chat .items > li")
    expect(cards.first).to_be_visible()
    before = cards.count()
    screen.get_by_role("button", name="Remove message 1").dblclick()
    expect(cards).to_have_count(before - 1)
    screen.keyboard.press("Control+z")
    expect(cards).to_have_count(before)


@pytest.mark.parametrize("way", WAYS_BACK)
@pytest.mark.parametrize("tab", ["Dataset", "Languages"])
def test_a_file_that_another_replaced_comes_back(screen, tab, way):
    open_tab(screen, tab)
    panel = settle(screen)
    for name in ("first.txt", "second.txt"):
        drop_files(screen, "footer", (name, b"Some words\nand more"))
        expect(panel).to_contain_text(name)
    WAYS_BACK[way](screen)
    expect(panel).to_contain_text("first.txt")


def test_a_link_holds_and_replaces_only_what_its_tab_shows(screen):
    screen.fill("#text", "a private prompt")
    open_tab(screen, "Batch").fill("my rows")
    shared = dict(parse_qsl(urlsplit(share(screen)).fragment))
    assert shared == {"tokenizer": "gpt2", "tool": "batch", "batch.text": "my rows"}

    go_to(screen, "tool=decode&decode.ids=1+2")
    expect(screen.locator("#panel-decode textarea")).to_have_value("1 2")
    expect(open_tab(screen, "Batch")).to_have_value("my rows")
    expect(open_tab(screen, "Tokenize")).to_have_value("a private prompt")


def test_a_link_leaves_out_the_part_of_a_tab_that_is_hidden(screen):
    go_to(screen, "tool=vision&tokenizer=florence-2&vision.florence-2.text=private")
    expect(screen.get_by_role("textbox", name="Prompt", exact=True)).to_have_value("private")
    pick_tokenizer(screen, "qwen-vl")
    expect(screen.get_by_role("textbox", name="Prompt", exact=True)).to_be_hidden()
    assert "private" not in share(screen)


def test_back_and_the_other_tabs_survive_a_reload(page, site):
    open_site(page, site.url)
    open_tab(page, "Batch").fill("my rows")
    open_tab(page, "Languages")
    drop_files(page, "#languages-summary", ("corpus.txt", b"My own corpus"))
    expect(page.locator("#languages-title")).to_contain_text("corpus.txt")
    open_tab(page, "Tokenize").fill("mine")
    go_to(page, "text=linked")
    expect(page.locator("#text")).to_have_value("linked")
    page.reload()
    expect(page.locator("#page-feedback")).to_contain_text("Open corpus.txt again")
    expect(page.locator("#text")).to_have_value("linked")
    expect(open_tab(page, "Batch")).to_have_value("my rows")
    page.go_back()
    expect(page.locator("#text")).to_have_value("mine")
    page.go_forward()
    expect(page.locator("#text")).to_have_value("linked")

    page.goto(f"{site.url}index.html#text=afresh")
    expect(page.locator("#text")).to_have_value("afresh")
    page.fill("#text", "edited")
    page.go_back()
    expect(page.locator("#text")).to_have_value("linked")


def test_back_leaves_later_work_in_other_tabs(screen):
    screen.fill("#text", "mine")
    screen.get_by_role("button", name="Clear").click()
    open_tab(screen, "Batch").fill("later work")
    screen.go_back()
    expect(screen.locator("#text")).to_have_value("mine")
    screen.locator("#examples .example").nth(1).click()
    expect(open_tab(screen, "Batch")).to_have_value("later work")


def test_back_says_when_it_changes_work_that_is_out_of_sight(screen):
    open_tab(screen, "Batch").fill("earlier")
    open_tab(screen, "Tokenize")
    go_to(screen, "tool=batch&batch.text=linked")
    expect(screen.locator("#panel-batch textarea").first).to_have_value("linked")
    screen.go_back()
    expect(screen.locator("#page-feedback")).to_contain_text("also changed the Batch tab")
    expect(open_tab(screen, "Batch")).to_have_value("earlier")


def test_a_long_text_survives_clear_reload_and_back_as_far_as_there_is_room(page, site):
    def open_clear_reload_and_go_back(text):
        page.set_input_files("#text-file", upload("long.txt", text.encode()))
        expect(page.locator("#text")).to_have_value(re.compile(f"^{text[:4]}"))
        page.get_by_role("button", name="Clear").click()
        page.reload()
        wait_until_live(page)
        page.go_back()

    open_site(page, f"{site.url}#tool=explain")
    open_clear_reload_and_go_back("word " * 800_000)
    expect(page.locator("#panel-explain .excerpt")).to_contain_text("of 4,000,000")
    open_clear_reload_and_go_back("more " * 1_200_000)
    expect(page.locator("#page-feedback")).to_contain_text("too long to keep")
    page.set_input_files("#text-file", upload("short.txt", b"short"))
    expect(page.locator("#page-feedback")).to_be_empty()
