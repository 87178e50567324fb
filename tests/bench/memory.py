"""The worker's memory, WebAssembly's and JavaScript's together."""

from contextlib import contextmanager

from tests.bench.figures import Figure
from tests.bench.stage import TOKENIZERS
from tests.support.memory import worker_megabytes

FIRST_LIMIT = 130
LIMIT = 300
LEVEL = 1.05


def measure(stage):
    with open_editor(stage) as page:
        megabytes = worker_megabytes(page)
    yield Figure("Worker memory, gemma3, 1,000,000 characters", megabytes, "MB", target=FIRST_LIMIT)


def growth(stage):
    others = [name for name in TOKENIZERS if name != "gemma3"]
    ten_switches = [name for other in (others * 5)[:5] for name in (other, "gemma3")]
    with open_editor(stage) as page:
        first = worker_megabytes(page)
        page.evaluate("editor.edit(1000)")
        edited = worker_megabytes(page)
        yield Figure("Worker memory after 1,000 edits", edited, "MB", first, "before them", LEVEL)

        page.evaluate("(names) => editor.switchThrough(names)", ten_switches)
        halfway = worker_megabytes(page)
        page.evaluate("(names) => editor.switchThrough(names)", ten_switches)
        last = worker_megabytes(page)
        title = "The same after 20 tokenizer switches"
        yield Figure(title, last, "MB", target=LIMIT)
        yield Figure(title, last, "MB", halfway, "after 10", LEVEL)


@contextmanager
def open_editor(stage):
    with stage.page() as page:
        page.evaluate(
            "async (args) => { window.editor = await bench.openEditor(...args) }",
            [stage.site, "gemma3", stage.english],
        )
        yield page
