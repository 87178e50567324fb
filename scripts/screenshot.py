"""Remake the manual's pictures: python scripts/screenshot.py"""

import shutil
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from playwright.sync_api import Page, expect, sync_playwright

import tokplay

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
TEXT = """\
Language models don't read letters or words.
They read tokens: "uncharacteristically" is four.

for n in range(1024): print(n ** 0.5)

ಕನ್ನಡ, العربية and 👋🏽 stay whole when drawn."""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


def open_link(page: Page, url: str, **values: str) -> None:
    page.goto("about:blank")
    page.goto(f"{url}#{urlencode(values)}")
    panel = page.locator(f"#panel-{values['tool']}")
    expect(panel).to_have_attribute("aria-busy", "false", timeout=60_000)
    expect(page.locator("#status-label")).to_have_text("Ready", timeout=60_000)


def photograph(page: Page, url: str) -> None:
    open_link(page, url, tool="tokenize", text=TEXT)
    page.locator("#tokens .token", has_text="istically").hover()
    expect(page.locator("#inspector")).to_contain_text("istically")
    page.screenshot(path=PICTURES / "tokenize.png")

    page.set_viewport_size({"width": 1280, "height": 840})
    open_link(page, url, tool="compare", text=TEXT)
    page.screenshot(path=PICTURES / "compare.png")

    open_link(page, url, tool="explain", text="An unbelievable result", **{"explain.at": "3"})
    page.screenshot(path=PICTURES / "explain.png")

    open_link(page, url, tool="chat", tokenizer="smollm2", **{"chat.highlight": "mask"})
    page.screenshot(path=PICTURES / "chat.png")

    open_link(page, url, tool="vision", tokenizer="smolvlm")
    page.locator(".stage").hover(position={"x": 170, "y": 70})
    expect(page.locator("#panel-vision .inspector")).to_contain_text("tile 2")
    page.screenshot(path=PICTURES / "vision.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = tokplay.build(["gpt2", "bert", "smollm2", "smolvlm"], output=Path(folder, "site"))
        handler = partial(QuietHandler, directory=str(site))
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 620})
                photograph(page, f"http://127.0.0.1:{server.server_port}/")
            server.shutdown()


if __name__ == "__main__":
    main()
