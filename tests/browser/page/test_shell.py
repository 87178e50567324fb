"""What stands around the tools."""

import re
from pathlib import Path

import pytest
import tokenizers
import transformers
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.samples import small_json, small_ranks
from tests.support.screen import (
    axe_violations,
    drawn_ids,
    drop,
    expect_counts,
    expect_tokenizer,
    facts,
    follow_link,
    overflows_sideways,
    reference,
    upload,
)

HOSTILE = "</script></textarea><img src=x>{{ 1 + 1 }}"


def test_the_proof(screen, site):
    proof = site.manifest["tokenizers"][0]["proof"]
    library = f"transformers {transformers.__version__}"
    screen.locator("#proof summary", has_text=f"Exact: matches {library}").click()
    replayed = len(proof["replay"])
    expect(screen.locator("#proof")).to_contain_text(f"{replayed} of {replayed} cases passed")
    shown = facts(screen, "#proof")
    assert f"On {proof['cases']} cases" in shown["Checked"]
    assert re.fullmatch("[0-9a-f]{40}", shown["Revision"])
    screen.keyboard.press("Escape")
    expect(screen.locator("#proof-details")).to_be_hidden()


def test_tabs_by_keyboard(screen, site):
    screen.get_by_role("tab", name="Tokenize").focus()
    tools = site.manifest["tools"]
    for key, tool in [("ArrowLeft", tools[-1]), ("Home", tools[0]), ("ArrowRight", tools[1])]:
        screen.keyboard.press(key)
        expect(screen.get_by_role("tab", selected=True)).to_have_id(f"tab-{tool}")
        expect(screen.locator(f"#tab-{tool}")).to_be_focused()
        expect(screen.locator("[role=tabpanel]:not([hidden])")).to_have_id(f"panel-{tool}")


def test_the_theme_switch_overrides_the_system(screen):
    background = screen.locator("html")
    light = background.evaluate("html => getComputedStyle(html).backgroundColor")
    screen.click("#theme")
    expect(background).not_to_have_css("background-color", light)
    expect(screen.locator("#theme")).to_have_attribute("aria-pressed", "true")
    screen.click("#theme")
    expect(background).to_have_css("background-color", light)


def test_the_script_in_the_manual_runs(screen):
    manual = (Path(__file__).parents[3] / "docs/reference/javascript.md").read_text("utf-8")
    script = re.search(r"(?s)```js\n(.*?)```", manual)[1]
    ids = screen.evaluate(f"async () => {{ {script} return ids; }}")
    assert ids == reference("gpt2").encode("Hello world")
    assert str(ids) in script


def test_axe_finds_nothing(screen):
    text = "[CLS] Many tints, one 🙂 and a limit to pass"
    follow_link(screen, tokenizer="bert", text=text, view="both", **{"tokenize.limit": 11})
    expect(screen.locator("#notices li")).to_have_count(3)
    screen.locator("#tokens .token").first.click()
    assert not axe_violations(screen)
    screen.click("#own-open")
    screen.set_input_files("#own-files", upload("tokenizer.json", b"<html>"))
    expect(screen.get_by_role("alert")).to_be_visible()
    assert not axe_violations(screen)
    screen.get_by_role("button", name="Close").click()
    expect(screen.locator("#own-open")).to_be_focused()


def test_a_phone(screen):
    screen.set_viewport_size({"width": 360, "height": 640})
    follow_link(screen, text="ಕನ್ನಡ " + "x" * 200, **{"tokenize.limit": 5})
    screen.evaluate("scrollTo(0, 0)")
    expect(screen.locator("[data-stat=compression]")).to_be_in_viewport(ratio=1)
    screen.locator("#tokens .token").first.click()
    screen.click("#proof summary")
    assert not overflows_sideways(screen)
    assert not axe_violations(screen)


@pytest.mark.parametrize("size", [(390, 664), (360, 640)])
def test_a_phones_first_screen_holds_the_tabs_the_text_the_count_and_tokens(screen, size):
    screen.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    screen.evaluate("scrollTo(0, 0)")
    wanted = [screen.locator(selector) for selector in ("#text", "[data-stat=tokens]")]
    tokens = screen.locator("#tokens .token").all()[:12]
    for element in [*screen.get_by_role("tab").all(), *wanted, *tokens]:
        expect(element).to_be_in_viewport(ratio=0.99)
    assert not overflows_sideways(screen)


def test_a_browser_without_light_dark_gets_the_light_theme(new_page, site):
    """Renaming the function makes it as unknown to this browser as it is to an old one."""
    colours = """all => all.map((element) => {
      const { color, backgroundColor, borderColor } = getComputedStyle(element);
      return [color, backgroundColor, borderColor];
    })"""
    found = []
    for function, theme in [("light-dark(", "light"), ("unknown(", "dark")]:
        page = new_page(java_script_enabled=False, color_scheme=theme)
        sheet = (site.folder / site.manifest["assets"] / "css/page.css").read_text("utf-8")
        body = sheet.replace("light-dark(", function)
        page.route(
            "**/page.css",
            lambda route, _, body=body: route.fulfill(body=body, content_type="text/css"),
        )
        page.goto(site.url)
        found.append(page.locator("html, body *").evaluate_all(colours))
    assert found[0] == found[1]


@pytest.fixture
def custom(make_site, serve, tmp_path):
    """An author's site, with markup in every value that the config takes, and its mock hub."""
    files = {
        "hub/me/tiny/resolve/main/tokenizer.json": small_json(),
        "tiny.json": small_json(),
        "LICENSE": "Be kind.",
        "extra.css": "h1 { font-style: italic; }",
        "blocks/intro.html": '<p id="intro">Welcome to {{ title }}</p>',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    hub = serve(tmp_path / "hub", headers={"Access-Control-Allow-Origin": "*"})
    config = f"""
        title = '{HOSTILE}'
        tools = ["tokenize"]
        accent = "yellow"
        hub = "{hub.url}"
        extra_css = '{tmp_path / "extra.css"}'
        templates = '{tmp_path / "blocks"}'
        [[tokenizer]]
        source = '{tmp_path / "tiny.json"}'
        name = '{HOSTILE}'
        licence = '{tmp_path / "LICENSE"}'
        [[example]]
        title = '{HOSTILE}'
        text = "\\n{HOSTILE}"
    """
    return make_site(config=config, verify=False), hub


def test_an_authors_site_and_a_visitors_tokenizers(page, watch, custom):
    site, hub = custom
    open_site(page, site.url)
    assert page.title() == HOSTILE
    for selector in ("h1", "#intro", "#tokenizer", ".example", "#tokens"):
        expect(page.locator(selector)).to_contain_text(HOSTILE)
    expect(page.locator("#text")).to_have_value(f"\n{HOSTILE}")
    assert not page.locator("img").count()
    expect(page.locator("h1")).to_have_css("font-style", "italic")
    assert not axe_violations(page)
    page.click("#proof summary")
    licence = page.get_by_role("link", name="LICENSE", exact=True).get_attribute("href")
    assert page.evaluate("url => fetch(url).then(answer => answer.text())", licence) == "Be kind."

    page.fill("#text", "hi hi there")
    ids = tokenizers.Tokenizer.from_str(small_json()).encode("hi hi there").ids
    drop(page, "#text", "tokenizer.json", small_json())
    expect_tokenizer(page, "tokenizer.json")
    expect(page.locator("#proof")).to_contain_text("transformers rebuilds some pipelines")
    expect_counts(page, len(ids), 11)
    assert drawn_ids(page) == ids

    page.click("#own-open")
    page.set_input_files("#own-files", upload("mine.tiktoken", small_ranks().encode()))
    expect(page.get_by_role("alert")).to_contain_text("Enter its pattern")
    page.get_by_label("Split pattern").fill(r"\S|\s")
    page.keyboard.press("Enter")
    expect(page.locator("#proof summary")).to_contain_text("matches tiktoken")
    expect_counts(page, 11, 11)

    watch.allow_origin(hub.url)
    watch.expect("404")
    page.click("#own-open")
    page.get_by_label("model's id").fill("me/tiny")
    expect(page.locator("#own-hub-note")).to_contain_text(f"127.0.0.1:{hub.port}")
    assert not hub.requests
    held = []
    page.route(f"{hub.url}**", lambda route: held.append(route), times=1)
    with page.expect_request(f"{hub.url}**"):
        page.get_by_role("button", name="Fetch").click()
    with page.expect_event("requestfailed"):
        page.keyboard.press("Escape")  # Closing the dialog cancels the fetch.
    page.click("#own-open")
    page.get_by_role("button", name="Fetch").click()
    expect_tokenizer(page, "me/tiny")
    expect_counts(page, len(ids), 11)

    page.click("#tokenizer")
    page.get_by_role("searchbox").fill(f"{hub.url}me/tiny/tree/main")
    expect(page.get_by_role("button", name="Fetch me/tiny")).to_be_visible()
    page.get_by_role("searchbox").fill("me/missing")
    page.keyboard.press("Enter")
    expect(page.locator("#own [role=alert]")).to_contain_text("me/missing")
