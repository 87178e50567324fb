"""The wait and the bytes before a first result, always with empty caches."""

import gzip
import json
from urllib.parse import urlsplit

from tests.bench.encoding import HUGGING_FACE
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
    site = stage.default_site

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


def ready(stage):
    """From nothing to the result of a first short text: for tokplay, Python's boot included."""
    if "o200k" not in stage.tokenizers:
        return
    site = stage.families_site

    def wait_for(library):
        with stage.page() as page:
            return page.evaluate("(args) => bench.timeToReady(...args)", [library, site, "o200k"])

    targets = {HUGGING_FACE: 0.7, "gpt-tokenizer": None}
    runs = {library: lambda library=library: wait_for(library) for library in ["tokplay", *targets]}
    times = interleaved(stage.repeats, runs)
    for peer, target in targets.items():
        yield Figure("Ready to encode, o200k", times["tokplay"], "ms", times[peer], peer, target)


def compiles(stage):
    """V8 starts over from baseline code each time that it discards an optimized function."""
    name = stage.tokenizers[0]
    arguments = [["tokplay"], stage.families_site, name, stage.english]
    with stage.page() as page:
        stage.browser.start_tracing(categories=["disabled-by-default-v8.wasm.detailed"])
        page.evaluate("(args) => bench.firstEncodes(...args)", arguments)
        events = json.loads(stage.browser.stop_tracing())["traceEvents"]
    sizes = [each["args"]["bodySize"] for each in events if each["name"] == "wasm.CompileBaseline"]
    measure = f"Baseline compiles of Python's interpreter, until a first long text, {name}"
    yield Figure(measure, sizes.count(max(sizes)), "times", target=1)


def transferred(stage):
    site = stage.default_site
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
        path = stage.folder / "default" / (urlsplit(url.removeprefix(site)).path or "index.html")
        data = path.read_bytes()
        return len(data if path.suffix in SERVED_AS_THEY_ARE else gzip.compress(data, 6))

    visible = sum(map(size, [site, *blocking]))
    yield Figure("Gzipped bytes until tokens are visible", visible / 1e3, "KB", target=60)
    live = sum(map(size, until_live))
    yield Figure("Gzipped bytes until live, gpt2", live / 1e6, "MB", target=6)
