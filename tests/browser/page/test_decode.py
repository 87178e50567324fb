"""The Decode tab."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.screen import (
    axe_violations,
    clipboard,
    drawn_ids,
    drop,
    facts,
    follow_link,
    overflows_sideways,
    pick_tokenizer,
    reference,
    upload,
)
from tests.support.tabs import open_tool


@pytest.fixture
def panel(screen):
    follow_link(screen, tool="decode")
    expect(screen.locator("#panel-decode textarea")).to_have_value(re.compile("^tensor"))
    return screen.locator("#panel-decode")


def expect_text(panel, text):
    expect(panel.get_by_role("group", name="Decoded text")).to_have_js_property("textContent", text)


def test_the_example_follows_the_tokenizer(screen, panel):
    for name in ("gpt2", "bert"):
        pick_tokenizer(screen, name)
        ids = reference(name).encode("Hello, how are you today?")
        expect(panel.get_by_role("textbox")).to_have_value(f"tensor([{ids}], device='cuda:0')")
        expect_text(panel, reference(name).decode(ids))
    panel.get_by_label("Skip special tokens").check()
    expect_text(panel, reference("bert").decode(ids, skip_special_tokens=True))


def test_rows_labels_strays_and_other_cuts(screen, panel):
    gpt2 = reference("gpt2")
    first = gpt2.encode("<b>ಕ</b> text")
    second = [*gpt2.encode("Say"), *gpt2.encode(" hel"), *gpt2.encode("lo")]
    pasted = {"attention_mask": [[1], [1]], "input_ids": [[-100, *first], [*second, 70000]]}
    panel.get_by_role("textbox").fill(json.dumps(pasted))
    marked = f"[-100 × 1]{gpt2.decode(first)}"
    expect_text(panel, marked)
    expect(panel.locator(".chip.gap")).to_have_text("-100× 1")
    expect(panel).to_contain_text("Also in the text: attention_mask")
    count = str(len(first + second) + 2)
    assert facts(screen, "#panel-decode .counters") == {
        "Ids": count,
        "Rows": "2",
        "Differences": "1",
    }
    expect(panel).to_contain_text(f"70000 (row 2, place {len(second) + 1})")
    expect(panel).to_contain_text("1 label of -100")
    expect(panel).to_contain_text("gives the same ids")

    panel.get_by_role("listbox").press("ArrowDown")
    expect_text(panel, gpt2.decode(second))
    expect(panel.locator(".pasted bdi")).to_have_text(gpt2.convert_ids_to_tokens(second))
    assert drawn_ids(screen, ".differences") == second[1:] + gpt2.encode(" hello")
    panel.get_by_role("button", name="Copy all as JSON").click()
    assert json.loads(clipboard(screen)) == [marked, gpt2.decode(second)]
    screen.set_viewport_size({"width": 360, "height": 740})
    assert not overflows_sideways(screen)
    assert axe_violations(screen) == []


def test_a_link_an_error_and_undo(screen, panel):
    follow_link(screen, tool="decode", **{"decode.ids": "[15496, ..., 11]"})
    expect(panel.get_by_role("alert")).to_contain_text("not printed")
    panel.get_by_role("button", name="Labels").click()
    expect(panel).to_contain_text("labels of -100")
    panel.get_by_role("button", name="Undo").click()
    expect(panel.get_by_role("textbox")).to_have_value("[15496, ..., 11]")


def test_a_remembered_list_that_is_faulty_does_not_lock_the_tab(screen, panel):
    box, choice = panel.get_by_role("textbox"), panel.get_by_role("combobox", name="Read")
    hello, world = reference("gpt2").decode([[15496], [995]])
    box.fill("[11]\n[rank0]: input_ids: tensor([15496])\n[rank0]: labels: tensor([995])")
    expect_text(panel, hello)
    choice.select_option("(no name)")
    expect_text(panel, reference("gpt2").decode([11]))
    choice.select_option("labels")
    expect_text(panel, world)
    box.fill("input_ids: [15496] labels: [1, ..., 2]")
    expect(panel.get_by_role("alert")).to_contain_text("not printed")
    choice.select_option("input_ids")
    expect_text(panel, hello)
    expect(panel.get_by_role("alert")).to_have_count(0)


def test_a_long_file_is_drawn_only_where_it_is_seen(screen, panel):
    rows = [reference("gpt2").encode(f"Row {number}. ") for number in range(1000)]
    rows[-1] *= 5000
    panel.locator("[type=file]").set_input_files(upload("ids.json", str(rows).encode("utf-16")))
    expect(panel).to_contain_text("only the start of this long text")
    expect_text(panel, "Row 0. ")
    panel.get_by_role("listbox").press("End")
    expect(panel.locator("[aria-selected=true]")).to_contain_text(f"{len(rows[-1]):,} ids")
    assert drawn_ids(screen, ".pasted")[:50] == rows[-1][:50]
    assert panel.locator("*").count() < 3000


def test_a_long_paste_goes_past_the_box(screen, panel):
    box = panel.get_by_role("textbox")
    box.fill("")
    screen.context.grant_permissions(["clipboard-read", "clipboard-write"])
    screen.evaluate("navigator.clipboard.writeText('15496, '.repeat(5000))")
    box.press("Control+V")
    expect(panel.locator(".counters dd").first).to_have_text("5000")
    expect(box).not_to_be_editable()
    panel.get_by_role("button", name="Edit anyway").click()
    expect(box).to_have_value("15496, " * 5000)


def test_a_tokenizer_dropped_on_the_box_is_not_read_as_ids(screen, panel):
    drop(screen, "#panel-decode textarea", "tokenizer.json", "[15496]")
    expect(screen.locator("#own").get_by_role("alert")).to_contain_text("tokenizer.json")
    expect(panel.locator("textarea")).not_to_have_value("[15496]")


def test_padding_is_folded_on_screen_and_copied_whole(screen):
    ids = [15496, *[50256] * 300]
    log = f"[default0]:ids: tensor([{ids},\n[default0]:        [995]])"
    panel = open_tool(screen, "decode", **{"decode.ids": log})
    text = panel.get_by_role("group", name="Decoded text")
    expect(text).to_have_text("Hello[<|endoftext|> × 300]")
    expect(panel.locator(".pasted .chip small")).to_have_text(["15496", "50256 × 300"])
    screen.context.grant_permissions(["clipboard-read", "clipboard-write"])
    panel.get_by_role("button", name="Copy text").click()
    expect(panel.locator("[data-flash]")).to_be_visible()
    assert clipboard(screen) == reference("gpt2").decode(ids)
