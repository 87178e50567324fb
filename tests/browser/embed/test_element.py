"""<tok-play> and embed.html on other people's pages."""

from html import escape
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.figures import (
    LEAN_CONFIG,
    MARKUP,
    Sample,
    expect_lanes,
    expect_theme,
    expect_tokens,
    expect_tree,
)
from tests.support.screen import axe_violations, overflows_sideways, reference
from tests.support.sites import build

SECRET = "zebra crossing 7391"
LAZY = '<tok-play text="Hello" lazy></tok-play>'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("embedded"), "gpt2", "bert", config=LEAN_CONFIG)


@pytest.fixture
def playground(folder, serve):
    return serve(folder)


@pytest.fixture
def open_host(page, watch, serve, tmp_path):
    """Open a page of another origin that embeds the site at `url`."""

    def open_page(url, body, head="", headers=None, script=True):
        tag = f'<script src="{url}embed.js"></script>' if script else ""
        # No charset is declared, as on many hand-written pages.
        html = f"""<!doctype html><html lang="en"><title>Host</title>
            <link rel="icon" href="data:,">{head}{tag}<main><h1>Host</h1>{body}</main>"""
        (tmp_path / "index.html").write_bytes(html.encode("ascii", "xmlcharrefreplace"))
        host = serve(tmp_path, headers=headers)
        # Another name makes it another site too, which browsers keep further apart.
        address = host.url.replace("127.0.0.1", "localhost")
        page.goto(address)
        watch.allow_origin(address)
        watch.allow_origin(url)
        return page.locator("tok-play")

    return open_page


@pytest.mark.parametrize(
    "headers",
    [
        pytest.param({}, id="plain"),
        pytest.param({"Access-Control-Allow-Origin": "*"}, id="cors", marks=pytest.mark.exhaustive),
    ],
)
def test_elements_on_another_origin_share_one_python_and_send_no_text(
    page, watch, folder, serve, open_host, headers
):
    server = serve(folder, headers=headers)
    # The policy that docs/reference/embedding.md says is enough.
    policy = (
        f"default-src 'none'; img-src data:; script-src {server.origin}; frame-src {server.origin}"
    )
    sent = []
    page.context.on("request", lambda r: sent.append((r.method, r.url, r.post_data)))
    figures = open_host(
        server.url,
        f'<tok-play text="{escape(MARKUP)}"></tok-play>'
        '<tok-play tokenizer="bert" view="pieces" readonly>ಕನ್ನಡ unaffable</tok-play>',
        headers={"Content-Security-Policy": policy},
    )
    expect_tokens(figures.first, Sample(MARKUP).ids)
    assert figures.first.locator("#tokens").text_content() == MARKUP
    expect_tokens(figures.last, Sample("ಕನ್ನಡ unaffable", "bert").ids)
    expect(figures.last.locator("#tokens")).to_contain_text("##")
    expect(figures.last.locator("#text")).not_to_be_editable()

    before = len(sent)
    figures.first.locator("#text").fill(SECRET)
    expect_tokens(figures.first, Sample(SECRET).ids)
    assert sent[before:] == []
    assert [path for path, _ in server.requests if path.endswith(".wasm")] != []
    assert len(page.workers) == 1

    assert page.evaluate("text => tokplay.encode('bert', text)", SECRET)["ids"] == (
        Sample(SECRET, "bert").ids
    )
    assert page.evaluate("tokplay.ready.then(tokplay.list)")[0]["id"] == "gpt2"
    refused = page.evaluate("tokplay.count('own-1', '').catch((error) => error.message)")
    assert refused == 'There is no tokenizer "own-1" here. Choose from: gpt2, bert.'
    assert len(page.workers) == 1

    link = urlsplit(figures.first.get_by_label("Open in the playground").get_attribute("href"))
    assert (link.query, parse_qs(link.fragment)["text"]) == ("", [SECRET])


def test_an_element_follows_its_attributes_and_the_keyboard(page, playground, open_host):
    figure = open_host(playground.url, LAZY)
    start = figure.get_by_role("button", name="Show tokens")
    expect(start).to_be_visible()
    assert [path.rpartition("/")[2] for path, _ in playground.requests] == ["embed.js"]
    start.press("Enter")
    expect_tokens(figure, Sample("Hello").ids)
    short = figure.bounding_box()["height"]

    text = "One<|endoftext|>\ntwo\nthree"
    figure.evaluate("(e, text) => e.setAttribute('text', text)", text)
    expect_tokens(figure, Sample(text).ids)
    assert figure.bounding_box()["height"] > short + 80

    figure.locator("#text").focus()
    for key in ["Tab", "ArrowRight"]:
        page.keyboard.press(key)
    expect(figure.locator("#announcer")).to_contain_text(f"Id {Sample(text).ids[1]}")
    assert axe_violations(page) == []
    for key in ["Tab", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    expect(figure.locator("#inspector")).to_be_hidden()
    expect(figure.locator("#tokens")).to_have_attribute("data-view", "ids")
    figure.evaluate("e => e.setAttribute('theme', 'dark')")
    assert axe_violations(page) == []

    figure.evaluate("e => e.setAttribute('special-tokens', 'refuse')")
    expect(figure.get_by_role("alert")).to_contain_text("<|endoftext|>")
    figure.evaluate("e => e.setAttribute('tokenizer', 'bert')")
    expect_tokens(figure, Sample(text, "bert").ids)

    figure.evaluate("e => e.setAttribute('with', 'gpt2')")
    expect(figure.get_by_role("alert")).to_contain_text("<|endoftext|>")
    figure.evaluate("e => e.removeAttribute('special-tokens')")
    expect_lanes(figure, text, ["bert", "gpt2"])
    assert axe_violations(page) == []
    figure.evaluate("e => e.removeAttribute('with')")

    figure.evaluate("e => { e.removeAttribute('text'); e.textContent = ' Set later'; }")
    expect(figure.locator("#text")).to_have_value(" Set later")
    expect_tokens(figure, Sample(" Set later", "bert").ids)

    figure.evaluate("e => e.parentNode.prepend(e)")
    figure.locator("#text").fill("word " * 20_000)
    expect(figure.locator("[data-stat=tokens]")).to_have_text("20,002")
    page.set_viewport_size({"width": 360, "height": 700})
    assert figure.bounding_box()["height"] < 600
    assert not overflows_sideways(page)


def test_an_element_follows_the_theme_of_its_host(page, playground, open_host):
    head = """<meta name="color-scheme" content="light dark"><style>
        body { color: #222; background: white }
        [data-theme=dark] { color: #cfd0d0; background: #131416 }
        @media (prefers-color-scheme: dark) { [data-theme=auto] { color: oklch(0.9 0 0) } }
        .scheme { color-scheme: dark }
    </style>"""
    figure = open_host(playground.url, LAZY, head)
    page.emulate_media(color_scheme="dark")
    expect_theme(figure, "light")  # The page is light, whatever the system prefers.
    for change, theme in [
        ("document.body.dataset.theme = 'dark'", "dark"),
        ("document.body.dataset.theme = 'light'", "light"),
        ("document.querySelector('main').className = 'scheme'", "dark"),
        ("document.querySelector('tok-play').setAttribute('theme', 'light')", "light"),
        ("document.querySelector('tok-play').removeAttribute('theme')", "dark"),
        ("document.querySelector('main').className = ''", "light"),
        ("document.body.dataset.theme = 'auto'", "dark"),
    ]:
        page.evaluate(change)
        expect_theme(figure, theme)
    page.emulate_media(color_scheme="light")
    expect_theme(figure, "light")


def test_no_style_leaks_in_or_out(page, playground, open_host):
    styles = """(root) => [...root.querySelectorAll(".figure, .figure *")].map((element) => {
      const style = getComputedStyle(element);
      const names = [...style].filter(n => !n.startsWith("--"));
      return names.map(n => `${n}: ${style.getPropertyValue(n)}`);
    })"""
    lookalike = '<div class="figure card"><button class="button token tint-0">x</button></div>'
    open_host(playground.url, lookalike + LAZY, script=False)
    alone = page.locator("main").evaluate(styles)
    figure = open_host(playground.url, lookalike + LAZY)
    expect(figure.get_by_role("button", name="Show tokens")).to_be_visible()
    assert page.locator("main").evaluate(styles) == alone

    root = figure.evaluate_handle("e => e.shadowRoot")
    before = root.evaluate(styles)
    page.add_style_tag(
        content="""main * { font: italic 900 40px/3 serif; color: navy; letter-spacing: 5px;
            text-transform: uppercase; text-align: right; white-space: pre; cursor: wait;
            direction: rtl; text-shadow: 1px 1px red; --ink: red; --surface: red; --radius: 0 }
            textarea, button, span, div { display: none !important }"""
    )
    assert root.evaluate(styles) == before


@pytest.mark.parametrize("script", ['src="{}"></script>', '>import "{}";</script>'])
def test_an_element_in_a_flex_row_of_indented_html_with_the_script_as_a_module(
    page, folder, serve, open_host, script
):
    server = serve(folder, headers={"Access-Control-Allow-Origin": "*"})
    body = """<div style="display: flex; gap: 8px">
        <tok-play lazy>
            def f():
                pass
        </tok-play>
        <tok-play lazy>a</tok-play>
    </div>"""
    tag = '<script type="module" ' + script.format(f"{server.url}embed.js")
    figures = open_host(server.url, body, head=tag, script=False)
    expect(figures.first.locator("#text")).to_have_value("def f():\n    pass")
    assert figures.first.locator("#open").get_attribute("href").startswith(f"{server.url}index")
    assert min(figure.bounding_box()["width"] for figure in figures.all()) > 500
    page.set_viewport_size({"width": 360, "height": 700})
    assert not overflows_sideways(page)


def test_wrong_attributes_are_named(playground, open_host):
    figures = open_host(
        playground.url, '<tok-play tokenizer="<b>gtp2"></tok-play><tok-play view="id"></tok-play>'
    )
    expect(figures.first.get_by_role("alert")).to_have_text(
        "There is no tokenizer “<b>gtp2” here. Choose from: gpt2, bert."
    )
    expect(figures.last.get_by_role("alert")).to_contain_text("Choose from: text, pieces, ids")
    assert len(playground.requests) == 1


def test_failed_downloads_are_retried_with_the_text_kept(watch, playground, open_host):
    watch.expect("404")
    playground.faults.update({"embed-engine": "missing", "gpt2.": "cut"})
    figures = open_host(playground.url, '<tok-play text="One"></tok-play>' * 2)
    figures.first.locator("#text").fill("Kept")
    for fault, message in [("embed-engine", "Could not load"), ("gpt2.", "Could not download")]:
        expect(figures.first.get_by_role("alert")).to_contain_text(message)
        del playground.faults[fault]
        watch.expect("CONTENT_LENGTH_MISMATCH")
        figures.first.get_by_role("button", name="Try again").click()
    expect_tokens(figures.first, Sample("Kept").ids)
    expect_tokens(figures.last, Sample("One").ids)


def test_an_iframe_shows_its_fragment_on_a_page_that_allows_no_script(page, playground, open_host):
    def address(**values):
        return f"{playground.url}embed.html#{urlencode(values)}"

    source = address(tokenizer="bert", text=MARKUP, theme="dark", addSpecialTokens=0)
    open_host(
        playground.url,
        f'<iframe src="{escape(source)}" title="Tokens" width="600" height="200"></iframe>',
        headers={"Content-Security-Policy": "script-src 'none'"},
        script=False,
    )
    frame = page.frames[1]
    figure = frame.locator("tok-play")
    expect_tokens(figure, Sample(MARKUP, "bert", add_special_tokens=False).ids)
    expect_theme(figure, "dark")
    assert figure.locator("#text").input_value() == MARKUP
    assert figure.bounding_box()["height"] == 200

    frame.goto(address(text="Next", view="both"))
    expect_tokens(figure, Sample("Next").ids)
    expect_theme(figure, "light")

    frame.goto(address(text="Unbelievable!", tool="compare", **{"compare.view": "pieces"}))
    expect_lanes(figure, "Unbelievable!", ["gpt2", "bert"])
    frame.goto(address(text="An unbelievable tokenization", tool="explain", **{"explain.at": 5}))
    expect_tree(figure, " unbelievable")
    figure.locator("#tokens .token").last.click()
    expect_tree(figure, " tokenization")
    figure.locator("#text").fill("Tokenizer")
    expect_tree(figure, "Tokenizer")
    frame.goto(address(text="Unaffable", tool="explain", tokenizer="bert"))
    expect(figure.locator("#tree")).to_contain_text(reference("bert").tokenize("unaffable")[1])
    frame.goto(address(text="Next", tool="chat"))
    expect_tokens(figure, Sample("Next").ids)
    expect(figure.locator("#notices")).to_contain_text("tool=chat is ignored")

    page.locator("iframe").evaluate("frame => { frame.width = 320; }")
    for values in ({"view": "both"}, {"tool": "compare"}, {"tool": "explain"}):
        frame.goto(address(text="Several\nlines\nof\ntext\n" * 3, **values))
        expect(figure.locator("#tokens .token").first).to_be_in_viewport()
        for control in ("#open", "#views", "[data-stat=characters]"):
            expect(figure.locator(control)).to_be_in_viewport(ratio=1)

    frame.goto(address(z="damaged"))
    expect(figure.get_by_role("alert")).to_contain_text("damaged or cut off")
