"""The engine on a blank page, as `engine`, with every status that it reported in `statuses`."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import Error

BLANK = Path(__file__).with_name("blank")
CREATE = """async ([manifest, base]) => {
  const { Engine } = await import(`${base}${manifest.assets}js/engine/engine.js`);
  window.engine = new Engine(manifest, base);
  window.live = engine.live();
  window.liveIds = async (...args) => Array.from((await live.encode(...args)).ids);
  window.statuses = [];
  engine.addEventListener("status", () => statuses.push(engine.status));
}"""
# Not by `fetch`, which the worker has replaced with a look-up.
REACHES = """(url) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.onloadend = () => resolve(request.status === 200);
  request.open("GET", url);
  request.send();
})"""


def open_engine(page, server, manifest, site_url=None):
    """`server` gives the blank page, and the site too unless `site_url` is elsewhere."""
    server.mounts["/blank/"] = BLANK
    page.goto(f"{server.origin}/blank/")
    page.evaluate(CREATE, [manifest, site_url or server.url])
    return page


def refusal(page, script, argument=None):
    """The message with which a promise rejects."""
    with pytest.raises(Error) as caught:
        page.evaluate(script, argument)
    return re.sub(r"^Page\.evaluate: \w*Error: ", "", caught.value.message.split("\n    at ")[0])


def add_own(page, files, **options):
    """Add a visitor's tokenizer from {name: text}, and return its id."""
    return page.evaluate(
        """([files, options]) => engine.addOwn(
             Object.entries(files).map(([name, text]) => new File([text], name)), options)""",
        [files, options],
    )
