"""The Batch tab."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.screen import (
    axe_violations,
    clipboard,
    drawn_ids,
    facts,
    follow_link,
    overflows_sideways,
    reference,
    upload,
)


@pytest.fixture
def panel(screen):
    follow_link(screen, tool="batch")
    return screen.locator("#panel-batch")


def copied(screen, panel):
    expect(panel).to_have_attribute("aria-busy", "false")
    panel.get_by_role("button", name="Copy as JSON").click()
    return json.loads(clipboard(screen))


def bert_batch(lines, **options):
    return dict(reference("bert")(lines, truncation=True, return_token_type_ids=False, **options))


def test_the_end_token_pads_and_the_tab_says_so(screen, panel):
    gpt2 = reference("gpt2")
    expect(panel).to_contain_text(f"its end token {gpt2.eos_token} pads")
    rows = gpt2(panel.get_by_role("textbox").input_value().split("\n")).input_ids
    width = max(map(len, rows))
    padded = [row + [gpt2.eos_token_id] * (width - len(row)) for row in rows]
    assert copied(screen, panel)["input_ids"] == padded


def test_the_grid_follows_a_link_and_the_settings(screen, panel):
    lines = ["Hi", "a longer line that has to be cut short"]
    state = {"batch.text": "\n\n".join(lines), "batch.maxLength": 6, "batch.paddingSide": "left"}
    follow_link(screen, tool="batch", tokenizer="bert", **state)
    expected = bert_batch(lines, padding=True, max_length=6, padding_side="left")
    assert copied(screen, panel) == expected
    ids, masks = ([cell for row in rows for cell in row] for rows in expected.values())
    assert drawn_ids(screen, "#panel-batch") == ids
    expect(panel.locator(".mask")).to_have_text([f"mask {mask}" for mask in masks])
    shown = facts(screen, "#panel-batch .counters")
    assert (shown["Rows"], shown["Sequence length"]) == ("2", "6")
    expect(panel).to_contain_text(f"took {len(reference('bert').encode(lines[1])) - 6} tokens")
    screen.set_viewport_size({"width": 360, "height": 740})
    assert not overflows_sideways(screen)
    assert axe_violations(screen) == []

    panel.get_by_role("combobox", name="Padding", exact=True).select_option("none")
    assert copied(screen, panel) == bert_batch(lines, max_length=6)
    expect(panel).to_contain_text("do not make a tensor")


def test_a_large_batch_is_truncated_at_256_and_reached_by_keyboard(screen, panel):
    screen.select_option("#tokenizer", "bert")
    lines = [*(f"line {number}" for number in range(999)), "word " * 300]
    panel.locator("[type=file]").set_input_files(upload("a.txt", "\r\n".join(lines).encode()))
    grid = panel.get_by_role("grid")
    expect(grid).to_have_attribute("aria-rowcount", "1000")
    grid.press("Control+End")
    last = bert_batch(lines[-1:], max_length=256)["input_ids"][0]
    expect(panel.locator(".facts")).to_have_text(f"Row 1,000, place 256: id {last[-1]}, [SEP]")
    expect(panel.locator(".active")).to_be_in_viewport()
    drawn = drawn_ids(screen, "#panel-batch")
    assert drawn[-5:] == last[-5:]
    assert len(drawn) < 500

    grid.press("Home")
    for key in ["ArrowUp"] * 12 + ["ArrowRight"] * 20 + ["ArrowLeft"] * 20:
        screen.keyboard.press(key)
    rows = bert_batch(lines[987:989], padding="max_length", max_length=256)["input_ids"]
    for number, row in enumerate(rows, 988):
        assert drawn_ids(screen, f"#panel-batch [aria-rowindex='{number}']")[:10] == row[:10]
