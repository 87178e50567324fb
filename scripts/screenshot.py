"""Remake the README's picture: python scripts/screenshot.py"""

import shutil
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect, sync_playwright

import tokplay

PICTURE = Path(__file__).parent.parent / "docs" / "screenshot.png"
TEXT = """\
Language models don't read letters or words.
They read tokens: "uncharacteristically" is four.

for n in range(1024): print(n ** 0.5)

ಕನ್ನಡ, العربية and 👋🏽 stay whole when drawn."""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 620}, service_workers="block")
        page.goto(url)
        page.fill("#text", TEXT)
        expect(page.locator("#decoded")).to_have_text(TEXT, timeout=60_000)
        page.locator("#text").blur()
        page.locator("#tokens .token", has_text="istically").hover()
        expect(page.locator("#inspector")).to_contain_text("istically")
        page.screenshot(path=PICTURE)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = tokplay.build(["gpt2"], output=Path(folder, "site"))
        handler = partial(QuietHandler, directory=str(site))
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            photograph(f"http://127.0.0.1:{server.server_port}/")
            server.shutdown()


if __name__ == "__main__":
    main()
