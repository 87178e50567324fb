"""Nothing unseen is counted or shared, and messages speak of what is on screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.screen import (
    axe_violations,
    drawn_ids,
    expect_counts,
    follow_link,
    open_options,
    reference,
)
from tests.support.tabs import open_tool
from tests.support.visitor import drop_files, share


def test_a_second_text_stays_in_sight_until_clear_empties_it(screen):
    bert = reference("bert")
    follow_link(screen, tokenizer="bert", text="")
    second = screen.get_by_role("textbox", name="Second text")
    expect(second).to_be_hidden()
    open_options(screen)
    drop_files(screen, "#text-pair", ("passage.txt", b"a secret"))
    screen.click("#options summary")
    expect(second).to_have_value("a secret")
    expect_counts(screen, len(bert.encode("", "a secret")), 8)
    expect(screen.locator("#panel-tokenize .in-effect")).to_contain_text("a second text")
    assert not axe_violations(screen)

    screen.get_by_role("button", name="Clear").click()
    expect_counts(screen, len(bert.encode("")), 0)
    expect(screen.locator("#panel-tokenize .in-effect")).to_be_hidden()
    assert "secret" not in share(screen)
    screen.go_back()
    expect(second).to_have_value("a secret")


@pytest.mark.parametrize("tool", ["tokenize", "compare", "explain"])
def test_folded_options_show_beside_the_result(screen, tool):
    panel = open_tool(screen, tool, addSpecialTokens=0, specialTokens="split")
    screen.click("#options summary")
    expect(panel.get_by_text("no start or end tokens added")).to_be_in_viewport()
    expect(panel.locator(".in-effect")).to_contain_text("read as plain text")


def test_sharing_unfolds_each_text_that_the_link_holds(screen):
    panel = open_tool(screen, "chat", tokenizer="smollm2", **{"chat.documents": "[]"})
    panel.locator("details").evaluate_all("all => all.forEach((fold) => fold.open = false)")
    assert "chat.documents" in share(screen)
    expect(panel.get_by_role("textbox", name="Documents")).to_be_visible()


def test_compare_says_when_start_and_end_tokens_decide(screen):
    text, families = "Paris", ("gpt2", "bert")
    counts = [len(reference(each).tokenize(text)) for each in families]
    assert counts[0] == counts[1]
    panel = open_tool(screen, "compare", text=text, **{"compare.with": "bert"})
    note = panel.get_by_text("The totals include start and end tokens: 2 for BERT.")
    expect(note).to_contain_text("Without them, it is a tie.")
    panel.get_by_role("button", name="Leave them out").click()
    expect(panel.locator(".counts td:nth-child(2)")).to_have_text(list(map(str, counts)))
    expect(note).to_be_hidden()


def test_dropped_joiners_get_a_note_and_disqualify_nobody(screen):
    values = {"text": "in\u200cform\u200dation", "addSpecialTokens": 0, "compare.with": "bert"}
    panel = open_tool(screen, "compare", **values)
    expect(panel.locator(".notices")).to_have_text(re.compile("^BERT drops invisible formatting"))
    expect(panel.locator(".counts [data-tokenizer=bert]")).to_contain_text("fewest")


PAIR = {"batch.text": "a b c d", "batch.second": "b " * 20, "batch.maxLength": 8}
CHUNKS = {"tokenize.chunks": 1, "text": "one ಕ three"}


@pytest.mark.parametrize(
    ("tool", "values", "words"),
    [
        ("tokenize", {**CHUNKS, "tokenize.limit": 1}, "The token limit is 1"),
        ("tokenize", {**CHUNKS, "tokenize.limit": 4, "tokenize.chunkOverlap": 9}, "The overlap is"),
        ("tokenize", {"text": "<|endoftext|>", "specialTokens": "refuse"}, "Special-token text"),
        ("batch", {**PAIR, "batch.windows": 1, "batch.stride": 9}, "a maximum length of 8"),
        ("batch", {**PAIR, "batch.strategy": "only_first"}, "or use “The longer text”"),
        ("decode", {"decode.ids": "158", "decode.errors": "strict"}, "Invalid UTF-8"),
    ],
)
def test_errors_name_controls_and_not_arguments(screen, tool, values, words):
    alert = open_tool(screen, tool, **values).get_by_role("alert")
    expect(alert).to_contain_text(words)
    assert "_" not in alert.text_content()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_inspector_shows_all_of_a_conjuncts_ids(screen, width):
    screen.set_viewport_size({"width": width, "height": 800})
    follow_link(screen, text="स्त्र्यै")
    before = screen.locator("#tokens").bounding_box()["height"]
    screen.locator("#tokens .token").first.hover()
    ids = screen.locator("#inspector dd").first
    expect(ids).to_have_text(" ".join(map(str, drawn_ids(screen))))
    assert ids.evaluate("dd => dd.scrollWidth <= dd.clientWidth")
    assert screen.locator("#tokens").bounding_box()["height"] == before


@pytest.mark.parametrize("menu", ["#export", "#proof"])
def test_a_menu_closes_when_the_focus_leaves_it(screen, menu):
    screen.press(f"{menu} summary", "Enter")
    expect(screen.locator(menu)).to_have_attribute("open", "")
    screen.keyboard.press("Shift+Tab")
    expect(screen.locator(menu)).not_to_have_attribute("open", "")


def test_dataset_names_and_shares_the_option_that_it_takes_from_the_main_text(screen):
    panel = open_tool(screen, "dataset", addSpecialTokens=0)
    expect(panel.locator(".in-effect")).to_contain_text("no special tokens")
    assert "addSpecialTokens=0" in share(screen)
