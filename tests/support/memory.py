"""How much memory a page's workers hold, by Chromium's own accounting."""

# Without this flag Chromium waits for its next garbage collection, up to 20 seconds.
MEASURE_AT_ONCE = "--enable-blink-features=ForceEagerMeasureMemory"
# It tells only pages that were served with these headers.
ISOLATION = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}


def worker_megabytes(page):
    """WebAssembly's memory and JavaScript's heap together, after a garbage collection."""
    report = page.evaluate("performance.measureUserAgentSpecificMemory()")
    sizes = [
        part["bytes"]
        for part in report["breakdown"]
        if any("Worker" in owner["scope"] for owner in part["attribution"])
    ]
    assert sizes, "Chromium reported no worker"
    return sum(sizes) / 1e6
