import json

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.support.browser import open_site
from tests.support.screen import (
    axe_violations,
    drawn_ids,
    drop,
    facts,
    open_own_dialog,
    overflows_sideways,
    reference,
    upload,
)
from tests.support.tabs import open_tool
from tokplay.support.assets import asset_dir


@pytest.fixture(scope="module")
def texts(site):
    corpus = json.loads((site.folder / site.manifest["data"]["udhr"]["path"]).read_bytes())
    return {language["code"]: language["text"] for language in corpus["languages"]}


def chart(page):
    """The ratio and the count of each language, from top to bottom."""
    rows = page.locator("[data-language]").evaluate_all(
        "all => all.map(e => [e.dataset.language, e.cells[1].textContent, e.cells[3].textContent])"
    )
    return {code: (ratio, count) for code, ratio, count in rows}


def expected_chart(texts, count):
    counts = {code: count(text) for code, text in texts.items()}
    return {code: (f"{n / counts['eng']:.2f}×", f"{n:,}") for code, n in counts.items()}


def counter(family):
    return lambda text: len(reference(family).encode(text, add_special_tokens=False))


def test_the_chart_is_the_references_and_sorts(screen, texts):
    panel = open_tool(screen, "languages")
    assert chart(screen) == expected_chart(texts, counter("gpt2"))
    counts = [int(count.replace(",", "")) for _, count in chart(screen).values()]
    assert len(counts) >= 40
    assert counts == sorted(counts, reverse=True)
    expect(panel.locator("[data-tokenizer=t5] .tokens-column")).to_have_text(
        f"{counter('t5')(texts['kan']):,}"
    )
    expect(panel).to_contain_text("United Nations")
    expect(panel.locator(".detail")).to_contain_text("no start, end or other special tokens")

    panel.get_by_role("button", name="Language", exact=True).press("Enter")
    names = panel.locator("[data-language] button").all_inner_texts()
    assert names == sorted(names)
    panel.get_by_role("button", name="Kannada").press("Home")
    expect(panel.locator("#languages-title")).to_have_text("Amharic")
    expect(panel.locator(".counters dd").first).to_have_text(str(counter("gpt2")(texts["amh"])))
    panel.get_by_role("button", name="Show its tokens").click()
    expect(screen.locator("#text")).to_have_value(texts["amh"])


def test_a_corpus_file_and_its_costliest_words_on_a_phone(screen):
    screen.set_viewport_size({"width": 360, "height": 640})
    panel = open_tool(screen, "languages", tokenizer="bert")
    corpus = "the cat is uncharacteristically calm\r\n" * 3 + "ಕನ್ನಡ" * 20
    panel.locator("[type=file]").set_input_files(upload("<b>mine.txt", corpus.encode("utf-16")))
    expect(panel.locator("#languages-title")).to_have_text("<b>mine.txt")
    each = counter("bert")("uncharacteristically")
    expect(panel.locator("#languages-words tbody tr").first.locator("th, td")).to_have_text(
        ["uncharacteristically", str(each), "3", str(3 * each)]
    )
    assert facts(screen, "#panel-languages")["Tokens"] == str(counter("bert")(corpus))
    for family in "gpt2", "t5":
        count = panel.locator(f"[data-tokenizer={family}] .tokens-column")
        expect(count).to_have_text(str(counter(family)(corpus)))
        expect(count).to_be_visible()
    assert not overflows_sideways(screen)
    assert not axe_violations(screen)
    panel.get_by_role("button", name="Kannada").click()
    expect(panel.locator("#languages-title")).to_have_text("Kannada")
    screen.go_back()
    expect(panel.locator("#languages-title")).to_have_text("<b>mine.txt")

    drop(screen, "#languages-chart", "left.jsonl", '{"text": "\\u0ba4\\u0bae\\u0bbf"}')
    expect(panel.locator("#languages-title")).to_have_text("left.jsonl")
    expect(panel.locator("[data-tokenizer=gpt2] .tokens-column")).to_have_text(
        str(counter("gpt2")("தமி"))
    )
    panel.get_by_role("button", name="Kannada").click()


def test_tokenizers_are_ranked_by_tokens_and_those_that_lose_text_come_last(screen):
    panel = open_tool(screen, "languages", tokenizer="t5", **{"languages.language": "tam"})
    rows = panel.locator("[data-tokenizer]").evaluate_all(
        """all => all.map(e => ({
          id: e.dataset.tokenizer,
          tokens: +e.cells[1].textContent.replaceAll(",", ""),
          width: e.querySelector(".chart-bar").getBoundingClientRect().width,
          lossy: e.cells[3].textContent !== "",
        }))"""
    )
    assert rows == sorted(rows, key=lambda row: (row["lossy"], row["tokens"]))
    assert {row["id"] for row in rows if row["lossy"]} == {"bert", "t5"}
    for row in rows:
        per_token = rows[0]["width"] / rows[0]["tokens"]
        assert row["width"] == pytest.approx(row["tokens"] * per_token, abs=1)
    expect(panel.locator("#languages-loss")).to_contain_text("of this text is lost")
    lossy = [bool(cell) for cell in panel.locator("[data-language] .loss").all_inner_texts()]
    assert lossy == sorted(lossy)
    assert True in lossy


def test_a_visitors_tokenizer_in_the_four_analysing_tabs(page, site, texts):
    file = asset_dir("data") / "kn_bpe_8000.json"
    library = Tokenizer.from_file(str(file))
    open_site(page, f"{site.url}#tool=languages&text=ಕನ್ನಡ+tokens&compare.with=gpt2")
    open_own_dialog(page)
    page.set_input_files("#own-files", file)
    expect(page.locator("#languages-summary")).to_contain_text(file.stem)
    assert chart(page) == expected_chart(
        texts, lambda text: len(library.encode(text, add_special_tokens=False))
    )

    ids = library.encode("ಕನ್ನಡ tokens").ids
    page.get_by_role("tab", name="Compare").click()
    expect(page.locator("#compare-places")).to_contain_text("disagree")
    assert drawn_ids(page, ".lane[data-tokenizer^=own]") == ids
    page.get_by_role("tab", name="Explain").click()
    expect(page.locator("#explain-word .diagram")).to_be_visible()
    assert drawn_ids(page, "#panel-explain .tokens") == ids
    page.get_by_role("tab", name="Vocabulary").click()
    page.get_by_role("searchbox").fill(str(ids[0]))
    expect(page.locator("#panel-vocabulary .chip").first).to_have_text(library.id_to_token(ids[0]))
