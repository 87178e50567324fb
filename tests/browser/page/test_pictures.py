"""The saved files: their words, their geometry, and their pixels."""

import base64

from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.pictures import SVG, save_image, saved_svg, words_of
from tests.support.screen import reference
from tests.support.sites import build
from tests.support.tabs import open_tool

WORDS = ["ಸ್ವಾತಂತ್ರ್ಯ", "ಶ್ರೀ", "مرحبا", "بالعالم", "👨‍👩‍👧‍👦", "🇮🇳", "<b>&amp;"]
# The share of pixels that differ clearly between two images, once both are scaled down alike.
DIFFERENCE = """async ([one, other, area]) => {
  const [width, height] = area[0].slice(2).map((side) => Math.floor(side / 2));
  const pixels = async (data, part) => {
    const image = Object.assign(new Image(), {src: `data:image/png;base64,${data}`});
    await image.decode();
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(image, ...part, 0, 0, width, height);
    return context.getImageData(0, 0, width, height).data;
  };
  const [a, b] = [await pixels(one, area[0]), await pixels(other, area[1])];
  return a.filter((value, at) => Math.abs(value - b[at]) > 60).length / a.length;
}"""


def open_tokens(page, text, **values):
    panel = open_tool(page, "tokenize", text=text, **values)
    page.click("#export summary")
    return panel


def test_words_stay_whole_and_right_to_left(screen):
    svg = saved_svg(screen, open_tokens(screen, " ".join(WORDS) + " \x01"))
    count = len(reference("gpt2").encode(" ".join(WORDS) + " \x01"))
    caption, *drawn = words_of(svg)
    assert caption == f"GPT-2 · {count} tokens"
    assert [word for word in drawn if not word.isdigit()][: len(WORDS)] == WORDS
    texts = {text.text: text for text in svg.iter(f"{SVG}text")}
    assert float(texts["مرحبا"].get("x")) > float(texts["بالعالم"].get("x"))
    assert [word for word in WORDS if texts[word].get("direction") == "rtl"] == WORDS[2:4]
    assert {part.tag.removeprefix(SVG) for part in svg} <= {"title", "rect", "text", "line"}


def test_a_long_text_is_unfolded_from_where_it_is_scrolled_and_then_put_back(screen):
    panel = open_tokens(screen, "".join(f"line{n}\n" for n in range(2000)), view="pieces")
    tokens = screen.locator("#tokens")
    tokens.evaluate("list => { list.scrollTop = 3000; }")
    expect(tokens.locator(".block").first).not_to_contain_text("line0")
    before = tokens.evaluate("list => [list.scrollTop, list.clientHeight]")
    svg = saved_svg(screen, panel)
    caption, *pieces = words_of(svg)
    assert caption.endswith("(excerpt)")
    assert 2000 < int(svg.get("height")) < 2600
    assert "…" not in pieces
    assert "line0Ċ" not in "".join(pieces)
    assert tokens.evaluate("list => [list.scrollTop, list.clientHeight]") == before


def test_a_comparison_names_each_tokenizer_with_its_count_and_loss(screen):
    panel = open_tool(screen, "compare", text="ok ಕನ್ನಡ")
    drawn = " ".join(words_of(saved_svg(screen, panel)))
    assert f"GPT-2 {len(reference('gpt2').encode('ok ಕನ್ನಡ'))} tokens" in drawn
    assert f"T5 {len(reference('t5').encode('ok ಕನ್ನಡ'))} tokens 71% lost" in drawn
    assert "[CLS]" in drawn
    assert "Point at" not in drawn


def test_the_png_looks_like_the_screen(screen):
    panel = open_tool(screen, "compare", text=" ".join(WORDS))
    lanes = panel.locator(".lanes")
    width = int(lanes.bounding_box()["width"])
    shot = base64.b64encode(lanes.screenshot()).decode()
    download = save_image(screen, panel, "PNG")
    assert download.suggested_filename == "comparison.png"
    saved = base64.b64encode(download.path().read_bytes()).decode()

    def difference(shift):
        # The picture is twice the size, with a margin of 16 pixels and a caption of 28. The
        # screen rounds to whole pixels, so the two can be one apart.
        areas = [[[0, 0, width, 100], [32 + shift, y, 2 * width, 200]] for y in (86, 88, 90)]
        return min(screen.evaluate(DIFFERENCE, [shot, saved, area]) for area in areas)

    assert difference(0) < 0.015 < difference(6)


def test_the_merge_tree_holds_every_merge(screen):
    panel = open_tool(screen, "explain", text="tokenization")
    drawn = words_of(saved_svg(screen, panel))
    assert {*"token", *reference("gpt2").tokenize("tokenization")} <= set(drawn)


def test_the_languages_chart_is_whole_though_it_scrolls(screen):
    panel = open_tool(screen, "languages")
    names = panel.locator("[data-language] th").all_text_contents()
    drawn = " ".join(words_of(saved_svg(screen, panel)))
    assert len(names) > 50
    assert [name for name in names if name not in drawn] == []


def test_the_histogram_has_its_bars_and_axis(screen):
    svg = saved_svg(screen, open_tool(screen, "dataset"))
    heights = {round(float(box.get("height"))) for box in svg.iter(f"{SVG}rect")}
    bars = screen.locator("#panel-dataset .column > span").all()
    on_screen = {round(bar.bounding_box()["height"]) for bar in bars} - {0}
    assert len(on_screen) > 2
    assert on_screen <= heights
    ticks = screen.locator("#panel-dataset .axis span").all_text_contents()
    assert " ".join(ticks) in " ".join(words_of(svg))


def test_the_code_loads_on_use_and_works_in_a_single_file(new_page, site, tmp_path):
    page = new_page()
    page.goto(f"{site.url}#tool=compare")
    expect(page.get_by_role("button", name="Save as image")).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert [url.rpartition("/")[2] for url in loaded if "/pictures/" in url] == ["button.js"]
    page.close()

    file = build(tmp_path, "kannada", single_file=True) / "index.html"
    page = open_site(new_page(offline=True), f"{file.as_uri()}#text={WORDS[0]}")
    page.click("#export summary")
    assert save_image(page, page, "PNG").path().read_bytes().startswith(b"\x89PNG")
    expect(page.get_by_role("button", name="Save as image")).to_be_hidden()
    page.click("#export summary")
    assert WORDS[0] in words_of(saved_svg(page, page))
    page.get_by_role("button", name="Check health").click()
    expect(page.locator("#health")).to_contain_text("0 errors, 0 warnings")


def test_each_step_of_a_replay_has_its_own_name_and_caption(screen):
    panel = open_tool(screen, "explain", text="tokenizers", **{"explain.at": 0})
    panel.get_by_role("button", name="Start").click()
    for step in range(2):
        download = save_image(screen, panel, "SVG")
        assert download.suggested_filename == f"merges-tokenizers-step-{step}.svg"
        assert f"tokenizers · after {step} of" in download.path().read_text("utf-8")
        panel.get_by_role("button", name="Next").click()


def test_a_hatched_bar_is_saved_with_its_hatching(screen):
    panel = open_tool(screen, "languages", tokenizer="t5")
    bars = panel.locator("[data-language] .lossy").count()
    lines = [line.attrib for line in saved_svg(screen, panel).iter(f"{SVG}line")]
    slanted = [line for line in lines if line["x1"] != line["x2"] and line["y1"] != line["y2"]]
    assert len(slanted) > bars > 0
