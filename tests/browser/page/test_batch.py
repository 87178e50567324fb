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
    pick_tokenizer,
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


def bert_batch(*texts, truncation=True, **options):
    return dict(reference("bert")(*texts, truncation=truncation, **options))


def cells(rows):
    return [cell for row in rows for cell in row]


def test_the_end_token_pads_and_the_tab_says_so(screen, panel):
    gpt2 = reference("gpt2")
    expect(panel).to_contain_text(f"its end token {gpt2.eos_token} pads")
    rows = gpt2(panel.get_by_label("Texts", exact=True).input_value().split("\n")).input_ids
    width = max(map(len, rows))
    padded = [row + [gpt2.eos_token_id] * (width - len(row)) for row in rows]
    assert copied(screen, panel)["input_ids"] == padded


def test_the_grid_follows_a_link_and_the_settings(screen, panel):
    lines = ["Hi", "a longer line that has to be cut short"]
    state = {"batch.text": "\n\n".join(lines), "batch.maxLength": 6, "batch.paddingSide": "left"}
    follow_link(screen, tool="batch", tokenizer="bert", **state)
    expected = bert_batch(lines, padding=True, max_length=6, padding_side="left")
    assert copied(screen, panel) == expected
    ids, masks = cells(expected["input_ids"]), cells(expected["attention_mask"])
    assert drawn_ids(screen, "#panel-batch") == ids
    expect(panel.locator(".mask")).to_have_text([f"mask {mask}" for mask in masks])
    shown = facts(screen, "#panel-batch .counters")
    assert (shown["Rows"], shown["Sequence length"]) == ("2", "6")
    expect(panel).to_contain_text(f"removed {len(reference('bert').encode(lines[1])) - 6} tokens")
    screen.set_viewport_size({"width": 360, "height": 740})
    assert not overflows_sideways(screen)
    assert axe_violations(screen) == []

    panel.get_by_role("combobox", name="Padding", exact=True).select_option("none")
    assert copied(screen, panel) == bert_batch(lines, max_length=6)
    expect(panel).to_contain_text("do not make a tensor")


def test_pairs_in_windows(screen, panel):
    passages = ["The fort was built in 1537 by a local chief.", "No one."]
    follow_link(screen, tool="batch", tokenizer="bert", **{"batch.text": "Who?"})
    strategy = panel.get_by_label("In a pair, truncate")
    expect(strategy).to_be_disabled()
    panel.get_by_label("Second texts").fill("\n".join(passages))
    strategy.select_option("only_second")
    panel.get_by_label("Maximum length", exact=True).fill("10")
    panel.get_by_label("Overflow into windows").check()
    panel.get_by_label("Stride").fill("5")
    expect(panel.get_by_role("alert")).to_contain_text("stride is 5")
    expect(panel.get_by_role("button", name="Copy as JSON")).to_be_disabled()

    panel.get_by_label("Stride").fill("2")
    options = {"max_length": 10, "stride": 2, "padding": True, "return_overflowing_tokens": True}
    expected = reference("bert")(["Who?"] * 2, passages, truncation="only_second", **options)
    assert copied(screen, panel) == dict(expected)
    types = cells(expected["token_type_ids"])
    expect(panel.locator(".type")).to_have_text([f"type {value}" for value in types])
    seconds = sum(row.sequence_ids.count(1) for row in expected.encodings)
    expect(panel.locator(".chip.second")).to_have_count(seconds)
    assert axe_violations(screen) == []


def test_an_empty_maximum_length_is_no_limit_and_the_models_is_offered(screen, panel):
    line = "word " * 600
    follow_link(screen, tool="batch", tokenizer="bert", **{"batch.text": line})
    panel.get_by_label("Maximum length", exact=True).fill("")
    assert copied(screen, panel) == bert_batch([line], truncation=False, verbose=False)
    expect(panel).to_contain_text(f"takes at most {reference('bert').model_max_length}")
    panel.get_by_role("button", name="Use the model's maximum").click()
    assert copied(screen, panel) == bert_batch([line])


def test_a_large_batch_is_truncated_at_256_and_reached_by_keyboard(screen, panel):
    pick_tokenizer(screen, "bert")
    lines = [*(f"line {number}" for number in range(999)), "word " * 300]
    panel.get_by_label("Open file…").set_input_files(upload("a.txt", "\r\n".join(lines).encode()))
    grid = panel.get_by_role("grid")
    expect(grid).to_have_attribute("aria-rowcount", "1000")
    grid.press("Control+End")
    last = bert_batch(lines[-1:], max_length=256)["input_ids"][0]
    expect(panel.locator(".facts")).to_contain_text(f"Row 1,000, place 256: id {last[-1]}, [SEP]")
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
