from playwright.sync_api import expect

from tests.support.screen import (
    axe_violations,
    drawn_ids,
    overflows_sideways,
    reference,
    upload,
)
from tests.support.tabs import open_tool

TEXT = "I don't count tokens <img src=x>"
FAMILIES = ["gpt2", "bert", "t5"]


def lane(family):
    return f".lane[data-tokenizer={family}]"


def expect_count(page, family, text):
    count = len(reference(family).encode(text))
    cell = page.locator(f".counts [data-tokenizer={family}] td").first
    expect(cell).to_have_text(f"{count:,}")
    return count


def test_counts_bars_and_tokens_are_the_references(screen):
    open_tool(screen, "compare", text=TEXT)
    counts = [expect_count(screen, family, TEXT) for family in FAMILIES]
    for family in FAMILIES:
        assert drawn_ids(screen, lane(family)) == reference(family).encode(TEXT)
    widths = screen.locator(".counts .chart-bar").evaluate_all(
        "all => all.map(e => parseFloat(e.style.width))"
    )
    assert [round(width * max(counts) / 100) for width in widths] == counts
    screen.fill("#text", "Typed anew")
    expect_count(screen, "t5", "Typed anew")


def test_disagreements_are_marked_and_stepped_through_by_keyboard(screen):
    panel = open_tool(screen, "compare", text="I don't count tokens", **{"compare.with": "bert"})
    expect(panel.locator("#compare-places")).to_contain_text("2 places")
    expect(panel.locator(f"{lane('gpt2')} .disputed")).to_have_text(["'t", " tokens"])
    expect(panel.locator(f"{lane('bert')} .disputed")).to_have_text(["'", "t", "token", "s"])
    panel.get_by_role("button", name="Previous").press("Enter")
    expect(panel.locator(f"{lane('bert')} .chip")).to_have_text(
        reference("bert").tokenize("tokens")
    )
    expect(screen.locator("#text-mirror mark")).to_have_text("tokens")

    panel.get_by_label("BERT", exact=True).press("Space")
    expect(panel).to_contain_text("Tick another tokenizer")
    expect(panel.locator(".lane")).to_have_count(1)


def test_one_refusal_leaves_the_others_on_a_phone(screen):
    screen.set_viewport_size({"width": 360, "height": 640})
    text = "ಕನ್ನಡ [MASK] " + "x" * 60
    panel = open_tool(screen, "compare", text=text, specialTokens="refuse")
    expect(panel.locator(lane("bert")).get_by_role("alert")).to_contain_text("[MASK]")
    expect_count(screen, "gpt2", text)
    unknowns = reference("t5").encode(text).count(reference("t5").unk_token_id)
    expect(panel.locator(".counts small")).to_have_text(f"{unknowns} unknown")
    assert not overflows_sideways(screen)
    assert not axe_violations(screen)


def test_an_edit_in_a_long_text_moves_the_later_places(screen):
    line = "I don't count 🙂 tokens\n"  # Three places: 't, tokens and the line end.
    panel = open_tool(screen, "compare", text=line * 2000, **{"compare.with": "bert"})
    places = panel.locator("#compare-places")
    expect(places).to_contain_text("6,000 places")
    screen.press("#text", "Control+Home")
    screen.keyboard.insert_text("tokens ")
    expect(places).to_contain_text("6,001 places")
    panel.get_by_role("button", name="Previous").click()
    end = len(f"tokens {line * 2000}")
    expect(places).to_contain_text(f"offsets {end - 1}–{end}.")


def test_a_million_characters(screen):
    line = "Some uncharacteristically long texts have tokens.\n"
    panel = open_tool(screen, "compare", **{"compare.with": "bert"})
    screen.set_input_files("#text-file", upload("long.txt", line.encode() * 20_000))
    count = len(reference("gpt2").encode(line)) * 20_000
    expect(panel.locator(".counts td").first).to_have_text(f"{count:,}")
    expect(panel).to_have_attribute("aria-busy", "false")
    panel.get_by_role("button", name="Previous").click()
    expect(panel.locator("#compare-places")).to_contain_text("–1000000.")
    assert panel.locator(".token").count() < 2000

    # Explain takes the same text an excerpt at a time.
    screen.get_by_role("tab", name="Explain").click()
    expect(screen.locator("#panel-explain .excerpt")).to_contain_text("of 1,000,000")
    assert screen.locator("#panel-explain .token").count() < 2000
