"""A real picture in the Vision and Chat tabs, and in the page's script interface."""

import base64
import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.processors import model_files, open_processor, picture, says, write_model
from tests.support.screen import (
    axe_violations,
    clipboard,
    expect_tokenizer,
    facts,
    follow_link,
    overflows_sideways,
    upload,
)
from tests.support.visitor import drop_files, settle, share

PASTE = """(element, data) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([new Uint8Array(data)], "image.png", {type: "image/png"}));
  element.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


def saved(size, kind="PNG", orientation=1):
    file, exif = io.BytesIO(), Image.Exif()
    exif[274] = orientation
    Image.new("RGB", size, "teal").save(file, kind, exif=exif)
    return file.getvalue()


@pytest.fixture
def qwen(tmp_path):
    return open_processor(write_model(tmp_path / "qwen", "qwen2.5-vl"), "Qwen2_5_VLProcessor")


@pytest.fixture
def page(page, make_site, tmp_path, qwen):
    site = make_site("gpt2", str(tmp_path / "qwen"), str(write_model(tmp_path / "pix", "pixtral")))
    return open_site(page, site.url)


def copied_ids(page, panel):
    panel.get_by_role("button", name="Copy ids").click()
    return json.loads(clipboard(page))


def test_the_vision_tab(page, qwen):
    drop_files(page, "#text", ("first.png", saved((70, 50))))
    page.get_by_role("button", name="Open it in Vision").click()
    panel = page.locator("#panel-vision")
    expect(panel).to_contain_text("first.png stays on this device")
    expect(panel).to_contain_text("Showing qwen, because GPT-2 has no rule for pictures.")
    drop_files(page, "#panel-vision .stage", ("private.jpg", saved((280, 560), "JPEG", 6)))
    expect(panel.get_by_label("Width")).to_have_value("560")
    settle(page)
    ids = qwen.chat_ids([says("user", picture(560, 280), "What is in this picture?")])
    assert copied_ids(page, panel) == ids
    assert facts(page, "#panel-vision .counters")["Picture tokens"] == "200"
    link = share(page)
    assert "vision.width=560" in link
    assert "private" not in link

    stage, cells = panel.locator(".stage"), panel.locator(".token.cell")
    box = stage.bounding_box()
    stage.hover(position={"x": box["width"] * 3.5 / 20, "y": box["height"] * 2.5 / 10})
    expect(cells.nth(2 * 20 + 3)).to_have_attribute("data-lit", "")
    cells.nth(21).hover()
    expect(panel.locator(".cell-bar")).to_contain_text("row 2, column 2")
    marked = panel.locator(".marked").evaluate("e => [e.getBBox().x, e.getBBox().y]")
    assert marked == pytest.approx([1 / 20, 1 / 10])

    panel.get_by_label("Scale").fill("50")
    expect(panel.locator(".scale")).to_contain_text("280 × 140: 50 tokens, which saves 150")
    expect(panel.get_by_role("row", name="pix")).to_contain_text(f"{18 * 9}")
    panel.get_by_role("button", name="pix", exact=True).click()
    expect(panel).to_contain_text("could not verify how this model counts pictures")
    page.set_viewport_size({"width": 360, "height": 740})
    assert not overflows_sideways(page)
    assert axe_violations(page) == []

    panel.evaluate(PASTE, list(saved((90, 60))))
    expect(panel.get_by_label("Width")).to_have_value("90")
    for data, message in [(b"Hello", "none of PNG"), (saved((99, 99))[:110], "is damaged")]:
        panel.get_by_label("Open picture…").set_input_files(upload("bad.png", data))
        expect(panel.get_by_role("alert")).to_contain_text(message)
    panel.get_by_role("button", name="Undo").click()
    expect(panel).to_contain_text("private.jpg stays on this device")


def test_chat_dataset_the_script_interface_and_a_dropped_model(page, qwen, tmp_path):
    follow_link(page, tool="chat", **{"chat.messages": '[{"role": "user", "content": "Hi"}]'})
    panel = settle(page)
    panel.get_by_label("Add picture to message 1").set_input_files(upload("a", saved((560, 280))))
    expect(panel).to_contain_text("Picture of 560 × 280 pixels")
    panel.get_by_label("Content of message 1").fill("Why?")
    settle(page)
    ids = qwen.chat_ids([says("user", picture(560, 280), "Why?")])
    assert copied_ids(page, panel) == ids
    expect(panel.locator("[data-label='<|image_pad|> ×200']")).to_be_visible()
    panel.get_by_role("button", name="Copy prompt").click()
    assert clipboard(page).count("<|image_pad|>") == 200
    panel.get_by_role("radio", name="Token IDs").check()
    expect(panel.locator(".token")).to_have_count(len(ids) - 199)
    panel.get_by_role("button", name="Remove picture from message 1").click()
    expect(panel.locator(".counters").get_by_text("Pictures")).to_be_hidden()
    expect(panel.get_by_label("Content of message 1")).to_have_value("Why?")

    url = f"data:image/webp;base64,{base64.b64encode(saved((560, 280), 'WEBP')).decode()}"
    messages = [says("user", {"type": "image_url", "image_url": {"url": url}}, "Why?")]
    call = "([id, messages]) => tokplay.chat(id, messages).catch((error) => error.message)"
    assert page.evaluate(call, ["qwen", messages])["ids"] == ids
    by_path = [says("user", {"type": "image", "path": "a.png"})]
    assert "a web page cannot open" in page.evaluate(call, ["qwen", by_path])

    follow_link(page, tool="dataset", tokenizer="qwen")
    dataset, row = settle(page), json.dumps({"messages": messages}) + "\n"
    drop_files(page, "#panel-dataset", ("rows.jsonl", 2 * row.encode()))
    expect(dataset.get_by_role("row", name="Picture tokens")).to_contain_text("400")
    expect(dataset.get_by_role("row", name=f"Tokens {2 * len(ids)}", exact=True)).to_be_visible()

    drop_files(page, "body", *model_files("internvl").items())
    expect_tokenizer(page, "tokenizer.json")
    internvl = open_processor(write_model(tmp_path / "own", "internvl"), "InternVLProcessor")
    own = page.evaluate("tokplay.list()")[-1]["id"]
    expected = internvl.chat_ids([says("user", picture(560, 280), "Why?")])
    assert page.evaluate(call, [own, messages])["ids"] == expected


def test_a_link_made_while_florence_stood_in_still_shows_its_prompt(new_page, make_site, tmp_path):
    site = make_site("gpt2", str(write_model(tmp_path / "pix", "pixtral")), "florence-2")
    page = open_site(new_page(), f"{site.url}#tool=vision&vision.florence-2.text=mine")
    expect(settle(page).get_by_role("textbox", name="Prompt", exact=True)).to_have_value("mine")
