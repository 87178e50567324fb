"""What the parts share: the texts, one site on a local server, and fresh pages to run it in."""

import shutil
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from playwright.sync_api import sync_playwright

import tokplay
from tests.bench import texts
from tests.support.browser import chromium_options
from tests.support.server import StaticServer
from tests.support.vocabularies import tokenizer_json

ROOT = Path(__file__).parents[2]
# Each name, and the family whose tokenizer.json holds its vocabulary. The site opens on the first.
TOKENIZERS = {"gpt2": "gpt2", "o200k": "gpt-oss", "gemma3": "gemma3", "bert": "bert", "t5": "t5"}


def source_of(name):
    """What tokplay is given for one of TOKENIZERS."""
    return "tiktoken:o200k_base" if name == "o200k" else str(json_of(name))


def json_of(name):
    return tokenizer_json(TOKENIZERS[name])


class Stage(ExitStack):
    """Each thing is started when a part first asks for it. `folder` lasts from part to part."""

    def __init__(self, folder, english_file, repeats, kannada=None):
        super().__init__()
        self.folder = folder
        self.repeats = repeats
        self.kannada = kannada
        self._english_file = english_file

    @cached_property
    def all_english(self):
        return texts.english(self._english_file)

    @cached_property
    def english(self):
        return self.all_english[: texts.MILLION]

    @cached_property
    def browser(self):
        browser = self.enter_context(sync_playwright()).chromium.launch(**chromium_options())
        self.callback(browser.close)
        return browser

    @cached_property
    def url(self):
        server = self.enter_context(StaticServer(self.folder, prefix="/"))
        server.mounts["/web/"] = ROOT / "tests/bench/web"
        server.mounts["/node_modules/"] = ROOT / "node_modules"
        return server.url

    @cached_property
    def site(self):
        """The URL of a site of TOKENIZERS. Beside it go their JSON files, for the peers."""
        if not (self.folder / "site").exists():
            for name in TOKENIZERS:
                shutil.copy(json_of(name), self.folder / f"{name}.json")
            sources = [f"{name}={source_of(name)}" for name in TOKENIZERS]
            tokplay.build(sources, output=self.folder / "site")
        return f"{self.url}site/"

    @contextmanager
    def page(self, url=None):
        """A page with empty caches. With no URL, one that has web/harness.js as `bench`."""
        context = self.browser.new_context(viewport={"width": 1280, "height": 800})
        try:
            page = context.new_page()
            page.set_default_timeout(120_000)
            if url is None:
                page.goto(f"{self.url}web/index.html")
                page.evaluate("async () => { window.bench = await import('./harness.js') }")
            elif url:
                page.goto(url)
            yield page
        finally:
            context.close()
