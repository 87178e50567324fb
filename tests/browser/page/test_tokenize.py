"""The Tokenize tab, against the reference library."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.screen import (
    clipboard,
    drawn_ids,
    expect_counts,
    export,
    facts,
    follow_link,
    open_options,
    pick_tokenizer,
    reference,
)
from tests.support.vocabularies import udhr

TEXTS = [
    "Hello, how are you  today?\n\n\tFine.\n",
    "“ಕನ್ನಡ” ಸ್ವಾತಂತ್ರ್ಯ ೧೯೪೭",
    "👨‍👩‍👧‍👦 🇮🇳 👋🏽 مرحبا e\u0301\u200b",
    '"><img src=x onerror=alert(1)></script>',
    "",
]


@pytest.mark.parametrize("tokenizer", ["gpt2", "bert", "t5"])
def test_ids_and_counters_equal_the_reference(screen, tokenizer):
    pick_tokenizer(screen, tokenizer)
    for text in TEXTS:
        ids = reference(tokenizer).encode(text)
        screen.fill("#text", text)
        expect_counts(screen, len(ids), len(text))
        compression = screen.text_content("[data-stat=compression]")
        assert float(compression) == pytest.approx(len(text) / max(len(ids), 1), abs=5.1e-4)
        assert len(compression.partition(".")[2]) == (3 if text else 0)
        assert drawn_ids(screen) == ids
        assert screen.text_content("#tokens") == text
    assert not screen.locator("img:visible").count()
    expect(screen.locator("#vocabulary-size")).to_have_text(f"{len(reference(tokenizer)):,}")


def test_each_example_can_be_chosen(screen, site):
    for example in reversed(site.manifest["examples"]):
        screen.get_by_role("button", name=example["title"]).click()
        expect_counts(screen, len(reference("gpt2").encode(example["text"])), len(example["text"]))
        expect(screen.locator("#examples [aria-pressed=true]")).to_have_text(example["title"])


def test_text_that_an_example_replaced_can_be_brought_back(screen):
    screen.fill("#text", "An hour's work")
    for button in ("Code", "Emoji", "Clear", "Undo", "Undo", "Undo"):
        screen.get_by_role("button", name=button, exact=True).click()
    expect(screen.locator("#text")).to_have_value("An hour's work")
    expect_counts(screen, len(reference("gpt2").encode("An hour's work")), 14)


def test_the_views(screen):
    text = "Tokenizing 🙂 <b>"
    ids = reference("bert").encode(text)
    pieces = reference("bert").convert_ids_to_tokens(ids)
    follow_link(screen, tokenizer="bert", text=text, view="pieces")
    chips = screen.locator("#tokens .token")
    expect(chips).to_have_text(pieces)
    expect(screen.locator("#tokens .special")).to_have_text(["[CLS]", "[SEP]"])
    expect(screen.locator("#tokens .unknown")).to_have_text(["[UNK]"])
    screen.get_by_role("radio", name="Token IDs").check()
    expect(chips).to_have_text([str(n) for n in ids])
    screen.get_by_role("radio", name="Both").check()
    expect(chips).to_have_text(pieces)
    assert drawn_ids(screen, "#token-ids") == ids
    screen.get_by_role("radio", name="Hide").check()
    expect(screen.locator("#panes [data-id]")).to_have_count(0)
    expect_counts(screen, len(ids), len(text))


def test_pointing_lights_the_token_everywhere(screen):
    text = "🙂 a café"
    encoding = reference("gpt2")(text, return_offsets_mapping=True)
    follow_link(screen, text=text, view="both")
    screen.locator("#tokens .token").last.hover()
    last = encoding["input_ids"][-1]
    expect(screen.locator("#token-ids [data-lit]")).to_have_text(str(last))
    expect(screen.locator("#text-mirror mark")).to_have_text(" café")
    expect(screen.locator("#inspector")).to_contain_text("Bytes")
    assert facts(screen, "#inspector") == {
        "Id": str(last),
        "Piece": encoding.tokens()[-1],
        "Bytes": " café".encode().hex(" ").upper(),
        "Offsets": "{}–{}".format(*encoding["offset_mapping"][-1]),
        "Token": str(len(encoding["input_ids"])),
    }


def test_the_keyboard_steps_through_tokens_and_the_caret_selects_one(screen):
    follow_link(screen, text="😀 one two three")
    lit = screen.locator("#tokens [data-lit]")
    screen.focus("#export summary")
    for key, token in [("Tab", "😀"), ("ArrowRight", " one"), ("End", " three")]:
        screen.keyboard.press(key)
        expect(lit).to_have_text(token)
    expect(screen.locator("#announcer")).to_contain_text("Piece Ġthree")
    screen.keyboard.press("Escape")
    expect(lit).to_have_count(0)

    screen.click("#text")
    for _ in " three":
        screen.keyboard.press("ArrowLeft")
    expect(lit).to_have_text(" two")


def test_typing_and_composition_are_live_and_announced(screen):
    follow_link(screen, text="")
    screen.focus("#text")
    session = screen.context.new_cdp_session(screen)
    session.send(
        "Input.imeSetComposition", {"text": "にほ", "selectionStart": 2, "selectionEnd": 2}
    )
    expect_counts(screen, len(reference("gpt2").encode("にほ")), 2)
    session.send("Input.insertText", {"text": "日本"})
    screen.keyboard.type(" is typed without a pause")
    text = "日本 is typed without a pause"
    ids = reference("gpt2").encode(text)
    expect(screen.locator("#announcer[aria-live=polite]")).to_have_text(f"{len(ids)} tokens")
    assert (drawn_ids(screen), screen.text_content("#tokens")) == (ids, text)


def test_the_switches_and_the_decoded_text(screen):
    bert, text = reference("bert"), "Hello [MASK] World"
    follow_link(screen, tokenizer="bert", text=text)
    decoded = screen.locator("#decoded")
    expect(decoded).to_have_text(bert.decode(bert.encode(text)))
    screen.get_by_role("checkbox", name="Skip special tokens").check()
    expect(decoded).to_have_text(bert.decode(bert.encode(text), skip_special_tokens=True))

    open_options(screen)
    screen.get_by_role("checkbox", name="Add special tokens").uncheck()
    expect_counts(screen, len(bert.encode(text, add_special_tokens=False)), len(text))
    screen.select_option("#special-tokens", "split")
    split = bert.encode(text, add_special_tokens=False, split_special_tokens=True)
    expect_counts(screen, len(split), len(text))
    screen.get_by_role("checkbox", name="Show whitespace").check()
    expect(screen.locator("#tokens .space")).to_have_count(2)
    assert (drawn_ids(screen), screen.text_content("#tokens")) == (split, text)

    screen.select_option("#special-tokens", "refuse")
    expect(screen.get_by_role("alert")).to_contain_text("[MASK]")
    expect_counts(screen, "–", "–")
    assert not drawn_ids(screen)


@pytest.mark.parametrize(
    ("tokenizer", "text", "notices"),
    [
        ("bert", "[CLS] hi", ["start token [CLS] is there twice"]),
        ("bert", "a 🙂 b 🙃", ["2 unknown tokens ([UNK])", "3, “\u2068🙂\u2069” comes back as"]),
        (
            "gpt2",
            "a\u200bb\xa0c 👨‍👩‍👧 ❤️",
            ["2 invisible characters: zero-width space (U+200B), no"],
        ),
        ("gpt2", "Plain <|endoftext|>\n", []),
    ],
)
def test_notices(screen, tokenizer, text, notices):
    follow_link(screen, tokenizer=tokenizer, text=text)
    tokens = reference(tokenizer)
    expect(screen.locator("#decoded")).to_have_text(tokens.decode(tokens.encode(text)))
    shown = screen.locator("#notices li").all_text_contents()
    assert len(shown) == len(notices), shown
    assert all(wanted in found for wanted, found in zip(notices, shown, strict=True)), shown


def test_a_limit_marks_what_truncation_drops(screen):
    bert, text = reference("bert"), "one two three four five"
    follow_link(screen, tokenizer="bert", text=text, view="ids")
    screen.get_by_text("Token limit and chunks").click()
    screen.get_by_role("spinbutton", name="Token limit").fill("5")
    kept = bert.encode(text, truncation=True, max_length=5)
    expect(screen.locator("#tokens .token:not(.over-limit)")).to_have_text([str(n) for n in kept])
    expect(screen.locator("#limit-verdict")).to_contain_text("2 tokens over: cut after 14 char")
    screen.get_by_role("button", name="Show").click()
    expect(screen.locator("#tokens [data-lit]")).to_have_text(str(bert.vocab["four"]))
    screen.get_by_role("spinbutton", name="Token limit").fill("7")
    expect(screen.locator("#limit-verdict")).to_have_text("Fits, with 0 to spare")
    screen.get_by_role("button", name="Use the model's maximum").click()
    expect(screen.locator("#limit")).to_have_value(str(bert.model_max_length))


@pytest.mark.parametrize(
    ("view", "language"), [("pieces", "fin"), ("both", "hun"), ("hide", "tur")]
)
def test_show_brings_the_cut_into_view(screen, view, language):
    """Each case has new pieces, which are drawn narrow until their spelling has arrived."""
    follow_link(screen, text=udhr(language), view=view, **{"tokenize.limit": 2390})
    screen.get_by_role("button", name="Show", exact=True).click()
    expect(screen.locator("#tokens .token", has_text="…")).to_have_count(0)
    expect(screen.locator("#tokens .first-over-limit")).to_be_in_viewport()


def test_a_counter_shows_separators_and_keeps_its_plain_number(screen):
    text = "a " * 6170
    follow_link(screen, text=text)
    expect_counts(screen, len(reference("gpt2").encode(text)), 12340)
    expect(screen.locator("[data-stat=characters]")).to_match_aria_snapshot("- definition: 12,340")


def test_decoded_is_folded_while_it_equals_the_text(screen):
    decoded = screen.locator("#decoded")
    expect(screen.get_by_text("the same as your text")).to_be_visible()
    expect(decoded).to_be_hidden()
    pick_tokenizer(screen, "bert")
    expect(decoded).to_be_visible()
    pick_tokenizer(screen, "gpt2")
    expect(decoded).to_be_hidden()


def test_nothing_of_the_last_tokenizer_stays_while_the_next_loads(page, site):
    held = []
    page.route("**/tokenizers/bert*", lambda route: held.append(route))
    open_site(page, f"{site.url}#text=one+two&tokenize.limit=6")
    expect(page.locator("#limit-verdict")).to_have_text("Fits, with 4 to spare")
    with page.expect_request("**/tokenizers/bert*"):
        pick_tokenizer(page, "bert")
    expect_counts(page, "–", "–")
    expect(page.locator("#limit-verdict")).to_be_empty()
    expect(page.locator("#decoded")).to_be_empty()
    for button in ("#copy-ids", "#export-json", "#export-csv"):
        expect(page.locator(button)).to_be_disabled()
    assert not drawn_ids(page)
    held[0].continue_()
    page.click("#copy-ids")
    expect(page.locator("#copy-ids")).to_have_attribute("data-flash", "Copied")
    assert json.loads(clipboard(page)) == reference("bert").encode("one two")


def test_copying_and_exporting(screen):
    text = '=SUM(A1)\n"🙂" @x,-1'
    encoding = reference("gpt2")(text, return_offsets_mapping=True)
    ids, offsets = encoding["input_ids"], [list(span) for span in encoding["offset_mapping"]]
    follow_link(screen, text=text)
    screen.get_by_role("button", name="Copy ids").click()
    expect(screen.locator("#copy-ids")).to_have_attribute("data-flash", "Copied")
    assert json.loads(clipboard(screen)) == ids

    with export(screen, "JSON") as file:
        assert json.load(file) == {"ids": ids, "tokens": encoding.tokens(), "offsets": offsets}
    with export(screen, "CSV") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["id"]) for row in rows] == ids
    assert [row["text"].removeprefix("'") for row in rows] == [text[a:b] for a, b in offsets]
    cells = [cell for row in rows for cell in row.values()]
    assert "'=" in cells
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize(("text", "inset"), [("one two three", ""), ("مرحبا بالعالم", " inset")])
def test_the_limit_is_marked_on_the_side_where_reading_starts(screen, text, inset):
    follow_link(screen, text=text, **{"tokenize.limit": 1})
    shadow = re.compile(f" -3px 0px 0px 0px{inset}$")  # outside on the left, or inside on the right
    expect(screen.locator(".first-over-limit")).to_have_css("box-shadow", shadow)
