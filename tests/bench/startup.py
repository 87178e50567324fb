"""The wait and the bytes before a first result, always with empty caches."""

import gzip
from urllib.parse import urlsplit

from tests.bench.figures import Figure, interleaved

# Types as soon as there is a text box, and notes when the counter shows the answer.
TYPE_AND_WAIT = """
window.live = new Promise((resolve) => addEventListener("DOMContentLoaded", () => {
  const [box, counter] = ["#text", "[data-stat=tokens]"].map((s) => document.querySelector(s));
  new MutationObserver(() => counter.textContent === "2" && resolve(performance.now()))
    .observe(counter, { childList: true, characterData: true, subtree: true });
  box.value = "Hello world";
  box.dispatchEvent(new InputEvent("input", { bubbles: true }));
}));
"""
# A hosted site's zips are not gzipped again.
SERVED_AS_THEY_ARE = (".zip",)


def boot(stage):
    site = stage.site

    def ours():
        with stage.page("") as page:
            page.add_init_script(TYPE_AND_WAIT)
            page.goto(site, wait_until="commit")
            return page.evaluate("live")

    def stock():
        with stage.page() as page:
            return page.evaluate("bench.stockPyodide()")

    times = interleaved(stage.repeats, {"ours": ours, "stock": stock})
    measure = "Navigation to first live result, gpt2"
    yield Figure(measure, times["ours"], "ms", times["stock"], "stock Pyodide's boot", 0.55)


def transferred(stage):
    site = stage.site
    with stage.page("") as page:
        requested = set()
        page.context.on("request", lambda request: requested.add(request.url))
        page.add_init_script(TYPE_AND_WAIT)
        page.goto(site, wait_until="commit")
        page.evaluate("live")
        until_live = {url for url in requested if url.startswith(site)}
        blocking = page.evaluate(
            """performance.getEntriesByType("resource")
                 .filter((entry) => entry.renderBlockingStatus === "blocking")
                 .map((entry) => entry.name)"""
        )

    def size(url):
        path = stage.folder / "site" / (urlsplit(url.removeprefix(site)).path or "index.html")
        data = path.read_bytes()
        return len(data if path.suffix in SERVED_AS_THEY_ARE else gzip.compress(data, 6))

    visible = sum(map(size, [site, *blocking]))
    yield Figure("Gzipped bytes until tokens are visible", visible / 1e3, "kB", target=60)
    live = sum(map(size, until_live))
    yield Figure("Gzipped bytes until live, gpt2", live / 1e6, "MB", target=6)
