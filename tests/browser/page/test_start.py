"""Before Python runs, and when it or a download fails."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.samples import small_bpe, small_json
from tests.support.screen import drawn_ids, expect_counts, pick_tokenizer, reference
from tests.support.visitor import drop_files


def test_the_first_example_shows_with_no_script(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(site.url)
    text = site.manifest["examples"][0]["text"]
    ids = reference("gpt2").encode(text)
    expect_counts(page, len(ids), len(text))
    assert (drawn_ids(page), page.text_content("#tokens")) == (ids, text)
    expect(page.locator("#text")).to_have_value(text)
    expect(page.locator("#file-notice")).to_be_hidden()


def test_the_page_works_while_python_starts_and_answers_what_was_typed(page, site):
    held = []
    page.route("**/*.wasm", lambda route: held.append(route))
    page.goto(site.url)
    expect(page.locator("#status progress")).to_be_visible()
    page.get_by_role("radio", name="Pieces").check()
    pieces = reference("gpt2").tokenize(site.manifest["examples"][0]["text"])
    expect(page.locator("#tokens .token")).to_have_text(pieces)

    page.fill("#text", "Typed early")
    pick_tokenizer(page, "bert")
    expect(page.locator("#tokenize-feedback progress")).to_be_visible()
    expect(page.locator("#status-label")).to_have_text("Starting Python")
    held[0].continue_()
    expect(page.locator("#tokens .token")).to_have_text(["[CLS]", "typed", "early", "[SEP]"])
    expect(page.locator("#status-label")).to_have_text("Ready")


def test_failed_downloads_are_told_once_and_can_be_tried_again(page, watch, site, serve):
    server = serve(site.folder)
    watch.expect("Failed to load resource")
    server.faults = {"stdlib.zip": "corrupt", "tokenizers/bert": "error"}
    page.goto(server.url)
    page.fill("#text", "Kept through it all")
    expect(page.locator("#status-label")).to_have_text("Not running")
    expect(page.get_by_role("alert")).to_contain_text(["stdlib.zip"])
    expect(page.get_by_role("alert")).to_have_count(1)
    del server.faults["stdlib.zip"]
    page.get_by_role("button", name="Try again").click()
    expect_counts(page, len(reference("gpt2").encode("Kept through it all")), 19)

    pick_tokenizer(page, "bert")
    expect(page.get_by_role("alert")).to_contain_text("503")
    expect_counts(page, "–", "–")
    server.faults = {}
    page.get_by_role("button", name="Try again").click()
    expect_counts(page, len(reference("bert").encode("Kept through it all")), 19)
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.exhaustive
def test_a_runaway_template_is_stopped_and_the_text_kept(page, site):
    loop = "{% for _ in range(99999) %}"
    template = ("chat_template.jinja", (loop * 3 + "{% endfor %}" * 3).encode())
    open_site(page, f"{site.url}#tool=chat&text=Kept")
    drop_files(page, "footer", ("tokenizer.json", small_json().encode()), template)
    expect(page.locator("#panel-chat [role=alert]")).to_contain_text("Try again", timeout=90_000)
    page.click("#tab-tokenize")
    expect_counts(page, len(small_bpe().encode("Kept")), 4)


@pytest.mark.parametrize("script", ["js/api.js", "shell/share.js", "tokenize/index.js"])
def test_a_missing_script_leaves_no_false_count_and_a_reload_keeps_the_text(
    page, watch, site, serve, script
):
    server = serve(site.folder)
    watch.expect("Failed to load resource")
    server.faults = {script: "error"}
    page.route("**/*.wasm", lambda _: None)  # Python is not needed.
    page.goto(server.url)
    page.fill("#text", "Mine")
    expect_counts(page, "–", "–")
    assert not drawn_ids(page)
    expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
    server.faults = {}
    with page.expect_navigation():
        page.get_by_role("alert").get_by_role("button").click()
    page.get_by_role("radio", name="Hide").check()
    expect(page.locator("#panes")).to_be_hidden()
    expect(page.locator("#text")).to_have_value("Mine")


def test_a_tab_is_not_drawn_without_its_styles(page, watch, site, serve):
    server = serve(site.folder)
    watch.expect("Failed to load resource")
    server.faults = {"css/tabs.css": "error"}
    open_site(page, server.url)
    page.fill("#text", "Mine")
    page.click("#tab-explain")
    expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
    expect(page.locator("#panel-explain")).to_be_empty()
    server.faults = {}
    with page.expect_navigation():
        page.get_by_role("alert").get_by_role("button").click()
    expect(page.locator(".word-view .grid").first).to_have_css("display", "grid")
    expect(page.locator("#text")).to_have_value("Mine")


def test_a_replay_that_differs_is_shown(page, site, serve, tmp_path):
    folder = shutil.copytree(site.folder, tmp_path / "site")
    case = next(case for case in site.manifest["tokenizers"][0]["proof"]["replay"] if case["ids"])
    ids = json.dumps(case["ids"], separators=(",", ":"))
    html = (folder / "index.html").read_text("utf-8")
    (folder / "index.html").write_text(html.replace(f'"ids":{ids}', '"ids":[1]', 1), "utf-8")
    open_site(page, serve(folder).url)
    expect(page.locator("#proof summary")).to_contain_text("Differs from transformers")


def test_a_site_opened_from_a_file_says_what_to_do(page, watch, site):
    watch.expect("CORS policy|Failed to load resource")
    page.goto((site.folder / "index.html").as_uri())
    expect(page.get_by_text("--single-file")).to_be_visible()
    expect(page.locator("#status")).to_be_hidden()
