"""The worker's memory, WebAssembly's and JavaScript's together."""

from tests.bench.figures import Figure
from tests.support.memory import worker_megabytes

FIRST_LIMIT = 130
LIMIT = 300
LEVEL = 1.05


def measure(stage):
    if "gemma2" not in stage.tokenizers:
        return
    site = stage.families_site
    others = [name for name in stage.tokenizers if name != "gemma2"]
    ten_switches = [name for other in (others * 5)[:5] for name in (other, "gemma2")]
    with stage.page() as page:
        page.evaluate(
            "async (args) => { window.editor = await bench.openEditor(...args) }",
            [site, "gemma2", stage.english],
        )
        first = worker_megabytes(page)
        yield Figure("Worker memory, gemma2, 1,000,000 characters", first, "MB", target=FIRST_LIMIT)

        page.evaluate("editor.edit(1000)")
        edited = worker_megabytes(page)
        yield Figure("The same after 1,000 edits", edited, "MB", first, "before them", LEVEL)

        if others:
            page.evaluate("(names) => editor.switchThrough(names)", ten_switches)
            halfway = worker_megabytes(page)
            page.evaluate("(names) => editor.switchThrough(names)", ten_switches)
            last = worker_megabytes(page)
            title = "The same after 20 tokenizer switches"
            yield Figure(title, last, "MB", target=LIMIT)
            yield Figure(title, last, "MB", halfway, "after 10", LEVEL)
