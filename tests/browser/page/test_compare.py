import json

import pytest
import tokenizers
from playwright.sync_api import expect

from tests.support.browser import open_site, wait_until_live
from tests.support.own import add_to_page
from tests.support.planted import Model, broken_on_purpose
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
    expect(panel.locator(f"{lane('bert')} .inspector")).to_contain_text(
        " ".join(reference("bert").tokenize("tokens"))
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
    assert reference("t5").unk_token_id in reference("t5").encode("ಕನ್ನಡ")
    expect(panel.locator(".counts .loss")).to_have_text("7% lost")  # 5 characters of 71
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


@pytest.mark.exhaustive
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


def test_lost_text_is_marked_and_never_the_fewest(screen):
    text = "ಕನ್ನಡ ಭಾಷೆ ok"
    panel = open_tool(screen, "compare", text=text, **{"compare.with": "t5,kannada"})
    counts = {family: expect_count(screen, family, text) for family in ("gpt2", "t5")}
    assert counts["t5"] < counts["gpt2"]
    expect(panel.locator(".counts [data-tokenizer=t5]")).to_contain_text("81% lost")
    expect(panel.locator(f"{lane('t5')} .inspector")).to_have_text("Lost: ಕನ್ನಡ ಭಾಷೆ")
    expect(panel.locator(".notices")).to_contain_text("T5 loses part of this text")
    expect(panel.locator(".counts tr", has_text="fewest")).to_have_attribute(
        "data-tokenizer", "kannada"
    )


def test_no_figures_stand_for_a_tokenizer_that_is_still_loading(page, site):
    held = []
    page.route("**/tokenizers/bert.*", lambda route: held.append(route))
    open_site(page, f"{site.url}#tool=compare&text=one&compare.with=")
    expect_count(page, "gpt2", "one")
    page.get_by_label("BERT", exact=True).check()
    page.fill("#text", TEXT)
    expect_count(page, "gpt2", TEXT)
    expect(page.locator(".counts [data-tokenizer=bert] td").first).to_have_text("–")
    expect(page.get_by_role("button", name="Save as image")).to_be_disabled()
    held[0].continue_()
    expect_count(page, "bert", TEXT)


def test_two_versions_of_an_own_tokenizer(page, site, tmp_path):
    text = "say cat world Hello"
    open_site(page, f"{site.url}#tool=compare&text={text}&compare.with=")
    old, new = Model(), broken_on_purpose()
    add_to_page(page, old.save(tmp_path / "old"))
    old_id = page.locator(".lane[data-tokenizer^=own]").get_attribute("data-tokenizer")
    add_to_page(page, new.save(tmp_path / "new"))
    page.locator(f".choice input[value='{old_id}']").check()
    page.reload()
    wait_until_live(page)
    expect(page.locator(".lane")).to_have_count(2)
    expect(page.locator(f".lane[data-tokenizer='{old_id}'] .renumbered")).to_have_text(
        [" cat", " world"]
    )
    expect(page.locator("#compare-places")).to_contain_text("2 tokens have the same cut but other")

    page.get_by_label("Differences").first.check()
    view = page.locator(".differences")
    expect(view).to_contain_text("Added: 3 entries")
    expect(view.locator(".verdict")).to_contain_text("No.2 entries were moved")
    expect(view).to_contain_text(f" cat {old.vocab['Ġcat']} → {new.vocab['Ġcat']}")
    expect(view).to_contain_text("none → Lowercase")
    before, after = (tokenizers.Tokenizer.from_str(json.dumps(it.file)) for it in (old, new))
    cuts = [it.decode([n]) for it in (before, after) for n in it.encode(" Hello").ids]
    expect(view.locator("tbody tr", has_text="Hello").locator(".chip")).to_have_text(cuts)
    expect(view).to_contain_text("A model is given other ids for it.")
    view.get_by_role("button", name="Swap").click()
    expect(view).to_contain_text("Removed: 3 entries")
    page.set_viewport_size({"width": 360, "height": 640})
    assert not overflows_sideways(page)
    assert not axe_violations(page)
