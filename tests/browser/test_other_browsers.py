"""Smoke tests of the site, a frame and the single file in Firefox, WebKit and an old machine."""

import json
import platform
from urllib.parse import quote

import pytest
from tokenizers import Tokenizer

from scripts.build_kernel import MODULE
from tests.support.browser import chromium_options, open_site
from tests.support.figures import LEAN_CONFIG
from tests.support.firefox import start_firefox
from tests.support.sites import build
from tests.support.vocabularies import tokenizer_json
from tests.support.webkit import start_webkit
from tokplay.support.assets import asset_dir, read_tree

TEXT = "Hello from elsewhere, naïve ಕನ್ನಡ 🦊"
TYPE_AND_READ = """async (text) => {
  // WebKit's driver can return from a navigation before the page's modules have run.
  while (!window.tokplay) await new Promise((go) => setTimeout(go, 50));
  await tokplay.ready;
  const box = document.querySelector("#text");
  const stat = (name) => Number(document.querySelector(`[data-stat=${name}]`).textContent);
  box.value = text;
  box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  while (stat("characters") !== [...text].length) await new Promise((go) => setTimeout(go, 50));
  return { tokens: stat("tokens"), ids: (await tokplay.encode("gpt2", text)).ids };
}"""
OPEN_EXPLAIN = """(async () => {
  document.querySelector("#tab-explain").click();
  const diagram = () => document.querySelector(".word-view .grid");
  while (!diagram()) await new Promise((go) => setTimeout(go, 50));
  return getComputedStyle(diagram()).display;
})()"""
READ_FIGURE = """(async () => {
  const root = () => document.querySelector("tok-play")?.shadowRoot;
  while (!root()?.querySelector("#tree .box")) await new Promise((go) => setTimeout(go, 50));
  return Array.from(root().querySelectorAll("#tokens [data-id]"), (e) => Number(e.dataset.id));
})()"""
# The page works the same without these. A prefixed one is checked with its plain twin.
OPTIONAL = ("field-sizing", "forced-color-adjust", "overflow-anchor", "scrollbar-", "-webkit-")
UNSUPPORTED = r"""(css) => {
  const lines = [...css.matchAll(/^\s+([a-z-]+):\s([^;{}]+?)(?: !important)?;/gm)];
  const works = (name, value) => CSS.supports(name, value) || (
    CSS.supports(`-webkit-${name}`, value) && css.includes(`-webkit-${name}: ${value}`));
  return lines.filter(([, name, value]) => !works(name, value)).map(([line]) => line.trim());
}"""


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def other(request, tmp_path_factory):
    start = {"firefox": start_firefox, "webkit": start_webkit}[request.param]
    with start(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture(scope="module")
def single_file(tmp_path_factory):
    folder = build(tmp_path_factory.mktemp("single"), "gpt2", config=LEAN_CONFIG, single_file=True)
    return folder / "index.html"


@pytest.fixture(scope="module")
def ids():
    return Tokenizer.from_file(str(tokenizer_json("gpt2"))).encode(TEXT).ids


def typed_into(browser, url):
    browser.goto(url)
    return browser.evaluate(f"({TYPE_AND_READ})({json.dumps(TEXT)})")


def test_the_site(other, site, ids):
    assert typed_into(other, site.url) == {"tokens": len(ids), "ids": ids}
    assert other.evaluate(OPEN_EXPLAIN) == "grid"


@pytest.mark.parametrize(
    "other", ["firefox", pytest.param("webkit", marks=pytest.mark.exhaustive)], indirect=True
)
def test_the_single_file(other, single_file, ids):
    assert typed_into(other, single_file.as_uri()) == {"tokens": len(ids), "ids": ids}


@pytest.mark.exhaustive
def test_a_frame(other, site, ids):
    other.goto(f"{site.url}embed.html#tool=explain&text={quote(TEXT)}")
    assert other.evaluate(READ_FIGURE) == ids


def test_every_css_declaration_is_understood(other):
    refused = [
        (path, line)
        for path, css in read_tree(asset_dir("css"), "*.css").items()
        for line in other.evaluate(f"({UNSUPPORTED})({json.dumps(css.decode())})")
        if not line.startswith(OPTIONAL)
    ]
    assert refused == []
    assert other.evaluate(f"({UNSUPPORTED})('\\n  colour: red;')") == ["colour: red;"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="V8 has this switch only there.")
def test_a_processor_without_simd_gets_the_same_ids(playwright, site):
    options = chromium_options()
    options["args"] = [*options["args"], "--js-flags=--no-enable-sse4-1 --no-enable-ssse3"]
    with playwright.chromium.launch(**options) as chromium:
        page = open_site(chromium.new_page(), site.url)
        kernel = list(MODULE.read_bytes())
        assert not page.evaluate("(bytes) => WebAssembly.validate(new Uint8Array(bytes))", kernel)
        ids = Tokenizer.from_file(str(tokenizer_json("gpt2"))).encode(TEXT).ids
        assert page.evaluate(TYPE_AND_READ, TEXT) == {"tokens": len(ids), "ids": ids}
