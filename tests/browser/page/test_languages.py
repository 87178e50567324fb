import json

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.support.browser import open_site
from tests.support.screen import (
    axe_violations,
    drawn_ids,
    facts,
    overflows_sideways,
    reference,
    upload,
)
from tests.support.tabs import open_tool
from tokplay.assets import asset_dir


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

    panel.get_by_role("button", name="Language", exact=True).press("Enter")
    names = panel.locator("[data-language] button").all_inner_texts()
    assert names == sorted(names)
    panel.get_by_role("button", name="Kannada").press("Home")
    expect(panel.locator("#languages-title")).to_have_text("Amharic")
    expect(panel.locator(".counters dd").first).to_have_text(f"{counter('gpt2')(texts['amh']):,}")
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
    assert not overflows_sideways(screen)
    assert not axe_violations(screen)
    panel.get_by_role("button", name="Kannada").click()
    expect(panel.locator("#languages-title")).to_have_text("Kannada")


def test_a_visitors_tokenizer_in_the_four_analysing_tabs(page, site, texts):
    file = asset_dir("data") / "kn_bpe_8000.json"
    library = Tokenizer.from_file(str(file))
    open_site(page, f"{site.url}#tool=languages&text=ಕನ್ನಡ+tokens&compare.with=gpt2")
    page.click("#own-open")
    page.set_input_files("#own-files", file)
    expect(page.locator("#languages-summary")).to_contain_text(file.name)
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
