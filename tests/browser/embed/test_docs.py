"""Figures in the real output of MkDocs and Sphinx, on nested pages under a sub-path."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.figures import (
    LEAN_CONFIG,
    TEN,
    Sample,
    expect_lanes,
    expect_theme,
    expect_tokens,
    expect_tree,
    write_files,
)
from tests.support.samples import small_json
from tests.support.screen import overflows_sideways, reference
from tests.support.server import StaticServer

OTHER = Sample("Another page", "bert")
TYPED = "s/n p? ಕನ್ನಡ"  # Each of the first few is a shortcut in some theme.
WORDS = "Tokenizers are unbelievably fussy"
PAGES = {"mkdocs": "guide/deep/ten/", "rest": "guide/deep/ten.html", "myst": "guide/myst.html"}


def run(folder, *command):
    result = subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def mkdocs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mkdocs")
    with StaticServer(folder / "site") as server:
        settings = f"""
            site_name: Figures
            site_url: {server.url}
            plugins: [minify: {{minify_html: true}}, search, tokplay]
            markdown_extensions: [pymdownx.superfences, pymdownx.tabbed: {{alternate_style: true}}]
            theme:
              name: material
              font: false
              features: [navigation.instant]
              palette:
                - {{scheme: default, toggle: {{icon: material/weather-night, name: Dark}}}}
                - {{scheme: slate, toggle: {{icon: material/weather-sunny, name: Light}}}}
        """
        tabbed = "".join(f"    {line}\n" for line in OTHER.fence().splitlines())
        files = {
            "mkdocs.yml": settings,
            "docs/index.md": "# Home\n\n[To ten](guide/deep/ten.md)",
            "docs/other.md": f'# Other\n\n=== "Words"\n\n    Words\n\n=== "Figure"\n\n{tabbed}',
            "tokplay.toml": LEAN_CONFIG,
            "model/tokenizer.json": small_json(),
            "model/README.md": "---\nlicense: llama3.1\n---\n",
            "docs/llama.md": "```tokplay tokenizer=./model\nhi\n```",
            "docs/tools.md": f"```tokplay with=bert\n{WORDS}\n```\n\n"
            f"```tokplay tool=explain\n{WORDS}\n```\n\n```tokplay tool=explain\nಕ\n```",
            "docs/guide/deep/ten.md": "# Ten\n\n[To other](../../other.md)\n\n"
            + "\n".join(sample.fence() for sample in TEN),
        }
        run(write_files(folder, files), "mkdocs", "build", "--strict")
        yield server


@pytest.fixture(scope="module")
def sphinx(tmp_path_factory):
    files = {
        "conf.py": 'extensions = ["myst_parser", "tokplay.sphinx"]\n'
        'html_favicon = "icon.svg"\n'
        'html_theme_options = {"navigation_with_keys": True}',
        "icon.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
        "tokplay.toml": LEAN_CONFIG,
        "index.rst": "Home\n====\n\n.. toctree::\n\n   guide/deep/ten\n   guide/myst\n",
        "guide/deep/ten.rst": "Ten\n===\n\n" + "\n".join(sample.rest() for sample in TEN),
        "guide/myst.md": "# Ten\n\n" + "\n".join(sample.myst() for sample in TEN),
    }
    folder = write_files(tmp_path_factory.mktemp("sphinx"), files)
    run(folder, "sphinx", "-W", "-j", "2", ".", "_build")
    with StaticServer(folder / "_build") as server:
        yield server


@pytest.fixture
def ten_url(request):
    server = request.getfixturevalue("mkdocs" if request.param == "mkdocs" else "sphinx")
    return server.url + PAGES[request.param]


def downloads(watch):
    return {url.rpartition("/")[2] for url in watch.requests if "/tokplay/" in url}


def expect_ten(page):
    figures = page.locator("tok-play")
    expect(figures.locator("[data-stat=tokens]")).to_have_text([str(len(s.ids)) for s in TEN])
    shown = figures.evaluate_all(
        """all => all.map(({ shadowRoot: root }) => ({
          box: root.querySelector("#text").value,
          drawn: root.querySelector("#tokens").textContent,
          ids: [...root.querySelectorAll("#tokens [data-id]")].map(e => +e.dataset.id),
        }))"""
    )
    for figure, sample in zip(shown, TEN, strict=True):
        assert figure["box"] == sample.text
        assert figure["ids"] == ([] if sample.view == "hide" else sample.ids)
        assert sample.view != "text" or figure["drawn"] == sample.text
    assert page.locator("tok-play img").count() == 0


def heights(page):
    return page.locator("tok-play").evaluate_all("all => all.map(e => e.offsetHeight)")


@pytest.mark.parametrize("ten_url", PAGES, indirect=True)
def test_figures_show_without_a_script_and_do_not_move_when_it_arrives(new_page, watch, ten_url):
    plain = new_page(java_script_enabled=False)
    plain.goto(ten_url)
    expect_ten(plain)
    expect_theme(plain.locator("tok-play").first, "light")
    assert downloads(watch) == {"embed.css"}

    page = new_page()
    page.goto(ten_url)
    expect(page.get_by_label("Open in the playground")).to_have_count(len(TEN))
    assert heights(page) == heights(plain)
    assert max(heights(page)[:3]) < 150


@pytest.mark.parametrize("ten_url", ["rest"], indirect=True)
def test_ten_figures_share_one_python_that_waits_to_be_used(page, watch, ten_url):
    page.goto(ten_url)
    first, bert = page.locator("tok-play").all()[:2]
    first.get_by_label("IDs", exact=True).check()
    expect(first.locator("#tokens")).to_have_text("".join(map(str, TEN[0].ids)))
    bert.locator("#tokens .token").nth(2).hover()
    expect(bert.locator("#inspector")).to_contain_text(reference("bert").decode(TEN[1].ids[2]))
    bert.locator("#tokens").press("ArrowRight")
    first.get_by_label("Text", exact=True).last.check()
    page.keyboard.press("End")
    expect_ten(page)
    assert downloads(watch) == {"embed.css", "embed.js"}
    assert not page.workers

    first.locator("#text").clear()
    first.locator("#text").press_sequentially(TYPED)
    expect_tokens(first, Sample(TYPED).ids)
    for figure, sample in zip(page.locator("tok-play").all(), TEN, strict=True):
        if not sample.readonly and sample.view != "hide":
            figure.locator("#text").fill("Once more")
            ids = Sample(
                "Once more", sample.tokenizer, add_special_tokens=sample.add_special_tokens
            ).ids
            expect_tokens(figure, ids)
    assert len(page.workers) == 1
    assert page.url == ten_url

    first.get_by_role("button", name="Reset").click()
    expect_tokens(first, TEN[0].ids)


def test_figures_survive_instant_navigation_and_follow_the_palette(page, mkdocs):
    page.goto(mkdocs.url, wait_until="networkidle")  # Material first fetches its sitemap.
    page.evaluate("window.neverReloaded = true")
    page.get_by_role("link", name="To ten").click()
    expect_ten(page)
    first = page.locator("tok-play").first
    first.locator("#text").clear()
    first.locator("#text").press_sequentially(TYPED)
    expect_tokens(first, Sample(TYPED).ids)
    page.get_by_title("Dark").click()
    expect_theme(first, "dark")

    page.get_by_role("link", name="To other").click()
    expect(page.locator("tok-play")).to_have_count(1)
    page.get_by_title("Light").click()
    page.locator(".tabbed-labels").get_by_text("Figure").click()
    expect_theme(first, "light")
    expect_tokens(first, OTHER.ids)
    first.locator("#text").fill("Still alive")
    expect_tokens(first, Sample("Still alive", "bert").ids)

    page.go_back()
    expect_ten(page)
    assert page.evaluate("window.neverReloaded")
    assert len([worker for worker in page.workers if "search" not in worker.url]) == 1
    page.set_viewport_size({"width": 360, "height": 700})
    assert not overflows_sideways(page)


def test_a_comparison_and_a_merge_tree_need_neither_script_nor_python(new_page, watch, mkdocs):
    boxes = """all => all.map((box) => {
      const { gridArea, backgroundColor } = getComputedStyle(box);
      return [box.textContent, box.dataset.id, gridArea, backgroundColor];
    })"""
    drawn = []
    for scripts in (False, True):
        page = new_page(java_script_enabled=scripts)
        page.goto(f"{mkdocs.url}tools/")
        comparison, tree, _ = page.locator("tok-play").all()
        expect(page.get_by_label("Open in the playground")).to_have_count(3 * scripts)
        expect_lanes(comparison, WORDS, ["gpt2", "bert"])
        expect_tree(tree, " unbelievably")
        drawn.append([heights(page)[0], page.locator("#tree .box").evaluate_all(boxes)])
    assert drawn[0] == drawn[1]

    tree.locator("#tokens .token").first.click()
    expect_tree(tree, "Tokenizers")
    tree.get_by_role("button", name="Start").click()
    expect(tree.locator(".box.result:visible")).to_have_count(0)
    assert downloads(watch) == {"embed.css", "embed.js"}
    link = comparison.get_by_label("Open in the playground").get_attribute("href")
    assert "tool=compare&compare.with=gpt2%2Cbert" in link


def test_a_licence_notice_shows_in_a_figure_and_in_a_frame(new_page, mkdocs):
    plain, page = new_page(java_script_enabled=False), new_page()
    for tab, path in [
        (plain, "llama/"),
        (page, "llama/"),
        (page, "assets/tokplay/embed.html#tokenizer=model&lazy=1"),
    ]:
        tab.goto(mkdocs.url + path)
        expect(tab.get_by_label("Open in the playground")).to_have_count(int(tab is page))
        expect(tab.locator("#notices").get_by_text("Built with Llama")).to_be_visible()


def test_docs_opened_from_a_file_show_their_figures_and_say_why_typing_fails(page, sphinx):
    (folder,) = sphinx.mounts.values()
    page.goto((folder / PAGES["rest"]).as_uri())
    first = page.locator("tok-play").first
    expect_tokens(first, TEN[0].ids)
    first.locator("#text").fill("New")
    expect(first.get_by_role("alert")).to_contain_text("python -m http.server")
