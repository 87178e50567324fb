"""The Vision tab."""

import json

import pytest
import tokenizers
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.families import export_job, family_table
from tests.support.samples import small_json
from tests.support.screen import (
    axe_violations,
    clipboard,
    drawn_ids,
    drop,
    expect_tokenizer,
    facts,
    follow_link,
    overflows_sideways,
)
from tokplay_core.presets.florence import TAGS


@pytest.fixture
def panel(screen):
    follow_link(screen, tool="vision")
    return screen.locator("#panel-vision")


def expect_decoded(panel, text):
    expect(panel.get_by_role("group", name="Decoded")).to_have_js_property("textContent", text)


def test_a_qwen_vl_prompt_from_parts(screen, panel):
    qwen = export_job(**family_table("qwen-vl")).reference
    expect(panel).to_contain_text("Showing Florence-2, because GPT-2 has no rule for pictures.")
    expect(panel.get_by_role("group", name="Tokens")).to_contain_text("<od>car")
    panel.get_by_role("button", name="Use qwen-vl").click()
    expect(panel.get_by_role("button", name="Add image")).to_be_visible()
    panel.get_by_role("button", name="Clear").click()
    for kind, typed in [("image", "a/ಮನೆ.png"), ("text", "Where? "), ("box", "roof")]:
        panel.get_by_role("button", name=f"Add {kind}").press("Enter")
        screen.keyboard.insert_text(typed)
    panel.get_by_label("Corners of part 3").fill("1, 2, 30")
    expect(panel.get_by_role("alert")).to_contain_text("Part 3 needs four whole numbers")
    panel.get_by_label("Corners of part 3").fill("1, 2, 30, 40")
    prompt = "Picture 1: <img>a/ಮನೆ.png</img>\nWhere? <ref>roof</ref><box>(1,2),(30,40)</box>"
    expect_decoded(panel, prompt)
    ids = qwen.encode(prompt, add_special_tokens=True).ids
    shown = facts(screen, "#panel-vision .counters")
    assert (shown["Tokens"], shown["In images"]) == (str(len(ids)), "256")
    panel.get_by_role("button", name="Copy ids").click()
    assert json.loads(clipboard(screen)) == ids
    expect(panel.locator(".image-span")).to_have_text("a/ಮನೆ.png")
    screen.set_viewport_size({"width": 360, "height": 740})
    assert not overflows_sideways(screen)
    assert axe_violations(screen) == []

    panel.get_by_role("radio", name="Token IDs").check()
    expect(panel.locator(".token:visible")).to_have_count(len(ids) - 255)
    panel.locator(".image-span").click()
    screen.keyboard.press("ArrowRight")
    expect(panel.locator(".inspector")).to_contain_text("</img>")
    panel.get_by_label("Restore image paths").uncheck()
    garbled = qwen.decode(ids, skip_special_tokens=False).partition("<imgpad>")[0]
    expect(panel.get_by_role("group", name="Decoded")).to_contain_text(garbled)


def test_damaged_parts_in_a_link(screen, panel):
    follow_link(screen, tool="vision", tokenizer="qwen-vl", **{"vision.qwen-vl.parts": "[3]"})
    expect(panel.get_by_role("alert")).to_contain_text("parts in this link are damaged")


def test_florence_tags_and_locations(screen, panel):
    florence = export_job(**family_table("florence-2")).reference
    follow_link(screen, tool="vision", tokenizer="florence-2", **{"vision.florence-2.text": "<OD>"})
    sentence = "Locate the objects with category name in the image."
    task = panel.get_by_role("region", name="Task prompt")
    expect(task).to_contain_text(sentence)
    expect(task).to_contain_text(str(florence.encode(sentence, add_special_tokens=True).ids))
    panel.get_by_label("The model's output").fill("</s>cat<loc_0><loc_99><loc_499><loc_999></s>")
    expect(panel.locator(".labels")).to_have_text("cat")
    assert facts(screen, "#panel-vision .shape-list") == {"cat": "0, 99, 799, 999 px"}

    panel.get_by_text("Insert a tag").click()
    tags = [tag for tag in florence.added_tokens()[-1024:] if not tag.startswith("<loc_")]
    expect(panel.get_by_role("group", name="Tags").get_by_role("button")).to_have_text(tags)
    text_box = panel.get_by_role("textbox", name="Prompt", exact=True)
    text_box.fill("car")
    panel.get_by_role("button", name="<od>", exact=True).press("Enter")
    expect(text_box).to_be_focused()
    panel.get_by_label("x1").fill("5000")
    expect(panel).to_contain_text("x1 must be a whole number from 0 to 999")
    expect(panel.get_by_role("button", name="Insert point")).to_be_disabled()
    panel.get_by_label("x1").fill("999")
    panel.get_by_role("button", name="Insert point").press("Enter")
    stage = panel.locator(".stage")
    stage.hover()
    box = stage.bounding_box()
    screen.mouse.down()
    screen.mouse.move(box["x"] - 9, box["y"] - 9)
    screen.mouse.up()
    x, y = (panel.get_by_label(name).input_value() for name in ("x1", "y1"))
    assert (int(x), int(y)) == pytest.approx((500, 500), abs=15)
    expect(panel).to_contain_text(f"In pixels: 0, 0, {int((int(x) + 0.5) * 1.6)}, {y}")
    panel.get_by_role("button", name="Insert box").click()
    prompt = f"car<od><loc_999><loc_200><loc_0><loc_0><loc_{x}><loc_{y}>"
    ids = florence.encode(prompt, add_special_tokens=True).ids
    expect_decoded(panel, florence.decode(ids, skip_special_tokens=False))
    assert drawn_ids(screen, "#panel-vision") == ids
    screen.set_viewport_size({"width": 360, "height": 740})
    assert not overflows_sideways(screen)
    assert axe_violations(screen) == []


def test_a_visitors_tagged_file_under_any_name_dropped_where_text_goes(page, site):
    own = tokenizers.Tokenizer.from_str(small_json())
    own.add_special_tokens(TAGS)
    prompt = "<od>hi<loc_7></od>"
    open_site(page, site.url)
    follow_link(page, tool="languages", **{"vision.florence-2.text": prompt})
    corpus_zone = "#panel-languages .counters"
    drop(page, corpus_zone, "Mine.JSON", own.to_str(pretty=True))
    expect_tokenizer(page, "Mine.JSON")
    page.get_by_role("tab", name="Vision").click()
    ids = own.encode(prompt).ids
    expect_decoded(page.locator("#panel-vision"), own.decode(ids, skip_special_tokens=False))
    assert drawn_ids(page, "#panel-vision") == ids
