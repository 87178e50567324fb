"""Text files, as people save them and as large as they come."""

import pytest
from playwright.sync_api import expect

from tests.support.screen import (
    clipboard,
    drawn_ids,
    drop,
    expect_counts,
    follow_link,
    reference,
    upload,
)
from tests.support.tabs import open_tool
from tests.support.visitor import drop_files, settle
from tests.support.vocabularies import udhr

SCROLL = """async (view, fraction) => {
  view.scrollTop = fraction * view.scrollHeight;
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  const { left, top, height } = view.getBoundingClientRect();
  const covered = (y) => Boolean(document.elementFromPoint(left + 30, top + y).closest(".block"));
  return covered(height / 2) && covered(15) && covered(height - 15);
}"""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_counted_with_its_crlf_until_it_is_edited(screen, encoding):
    text = "one\r\ntwo\r\nthrée four"
    screen.set_input_files("#text-file", upload("Notes é.TXT", text.encode(encoding)))
    ids = reference("gpt2").encode(text)
    expect_counts(screen, len(ids), len(text))
    assert (drawn_ids(screen), screen.text_content("#tokens")) == (ids, text)
    expect(screen.locator("#text-feedback")).to_contain_text("CRLF")

    screen.click("#text")
    for _ in "our":
        screen.keyboard.press("ArrowLeft")
    expect(screen.locator("#tokens [data-lit]")).to_have_text(" four")
    screen.keyboard.press("End")
    screen.keyboard.type("!")
    edited = text.replace("\r", "") + "!"
    expect_counts(screen, len(reference("gpt2").encode(edited)), len(edited))
    expect(screen.locator("#text-feedback")).to_contain_text("turned CRLF line ends into LF")


def test_a_file_can_be_dropped(screen):
    drop(screen, "#text", "a.md", "Dropped here")
    expect(screen.locator("#text")).to_have_value("Dropped here")
    expect_counts(screen, len(reference("gpt2").encode("Dropped here")), 12)


def test_a_refused_file_leaves_the_text_alone(screen, tmp_path):
    follow_link(screen, text="mine")
    screen.set_input_files("#text-file", upload("photo.png", b"\x89PNG\r\n\x1a\n\0\0\xff"))
    expect(screen.get_by_role("alert")).to_contain_text("photo.png")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(50_000_000)
    screen.set_input_files("#text-file", tmp_path / "huge.txt")
    expect(screen.get_by_role("alert")).to_contain_text("huge.txt is 50.0 MB, and the limit is")
    expect(screen.locator("#text")).to_have_value("mine")


@pytest.mark.parametrize("one_line", [False, True])
def test_a_million_characters_are_drawn_only_where_they_are_seen(screen, tmp_path, one_line):
    unit = "unbroken,🙂" if one_line else udhr("eng").strip() + "\n"
    repeats = 1_000_000 // len(unit) + 1
    text = f"{unit * repeats}End"
    (tmp_path / "long.txt").write_bytes(text.encode())
    screen.set_input_files("#text-file", tmp_path / "long.txt")
    ids = reference("gpt2").backend_tokenizer.encode_batch_fast([text])[0].ids
    expect_counts(screen, len(ids), len(text))
    expect(screen.locator("#text")).not_to_be_editable()
    expect(screen.locator("#notices")).to_contain_text("Only the first")

    view = screen.locator("#tokens")
    for choice in ("Text", "Token IDs"):
        screen.get_by_role("radio", name=choice).check()
        for fraction in (0.5, 0.2, 1):
            assert view.evaluate(SCROLL, fraction)
            assert view.locator("[data-id]").count() < 3000
        assert drawn_ids(screen)[-20:] == ids[-20:]
        assert view.evaluate(SCROLL, 0)
        assert drawn_ids(screen)[:20] == ids[:20]
    view.press("End")
    expect(view.locator("[data-lit]")).to_have_text(str(ids[-1]))
    expect(view.locator("[data-lit]")).to_be_in_viewport()


def test_a_change_far_into_a_text_is_noticed_unasked(screen):
    follow_link(screen, tokenizer="bert", text="word " * 2000 + "Last")
    expect(screen.locator("#notices")).to_contain_text("At character 10,001")


def test_a_long_text_can_be_edited_and_decoded_whole(screen):
    text = "word " * 40_000 + "last"
    screen.set_input_files("#text-file", upload("line.txt", text.encode()))
    screen.get_by_role("button", name="Edit anyway").click()
    expect(screen.locator("#text")).to_be_editable()
    assert screen.input_value("#text") == text
    screen.get_by_role("button", name="Decode all").click()
    expect(screen.locator("#decoded-verdict")).not_to_be_empty()
    settle(screen)
    screen.click("#decoded-fold summary")
    screen.locator("#decoded").evaluate("view => view.scrollTop = view.scrollHeight")
    expect(screen.locator("#decoded")).to_contain_text("word last")
    screen.press("#decoded", "ControlOrMeta+a")
    screen.press("#decoded", "ControlOrMeta+c")
    assert clipboard(screen) == text


@pytest.mark.parametrize(
    ("tool", "label"), [("batch", "Second texts"), ("chat", "Tools"), ("chat", "Documents")]
)
def test_a_drop_goes_to_the_box_under_it(screen, tool, label):
    panel = open_tool(screen, tool, tokenizer="smollm2")
    first = panel.locator("textarea:visible").first
    before = first.input_value()
    selector = f"#panel-{tool} textarea[aria-label='{label}']"
    drop_files(screen, selector, ("more.json", b"[]"))
    expect(screen.locator(selector)).to_have_value("[]")
    expect(first).to_have_value(before)
    screen.go_back()
    expect(screen.locator(selector)).to_have_value("")


def test_a_second_box_keeps_its_label_and_opens_a_file(screen):
    panel = open_tool(screen, "batch", text="one")
    panel.get_by_label("Open a file in the second box").set_input_files(upload("b.txt", b"two"))
    expect(panel.get_by_role("textbox", name="Second texts")).to_have_value("two")
    expect(panel.get_by_role("textbox", name="Texts", exact=True)).to_have_value("one")
    expect(panel.get_by_text("Second texts", exact=True)).to_be_visible()


def test_a_copy_of_a_preview_is_the_whole_text(screen):
    text = "a line\r\n" * 30_000
    screen.set_input_files("#text-file", upload("long.txt", text.encode()))
    expect(screen.locator("#text")).not_to_be_editable()
    screen.press("#text", "ControlOrMeta+a")
    screen.press("#text", "ControlOrMeta+c")
    assert clipboard(screen) == text
