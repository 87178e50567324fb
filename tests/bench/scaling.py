"""Ten times the text. Each line gives the tokenizer whose time grows most."""

from itertools import count

from tests.bench import texts
from tests.bench.figures import Figure, interleaved
from tests.bench.stage import TOKENIZERS

TARGET = 13
SHORT_RUN = 10_000


def measure(stage):
    yield prose(stage, "o200k")
    by_kind = {kind: [] for kind in texts.RUNS}
    for name in TOKENIZERS:
        with stage.page() as page:
            page.evaluate(
                "async (args) => { window.encode = await bench.open('tokplay', ...args) }",
                [stage.site, name],
            )
            for kind, figures in by_kind.items():
                figures.append(unbroken(stage, page, name, kind))
    for figures in by_kind.values():
        yield max(figures, key=lambda figure: figure.ours / figure.theirs)


def prose(stage, name):
    def first_encode(length):
        with stage.page() as page:
            arguments = ["tokplay", stage.site, name, [stage.english[:length]]]
            return page.evaluate("(args) => bench.run(...args)", arguments)["times"][1]

    return tenfold(stage, f"English, {name}", first_encode, texts.MILLION // 10)


def unbroken(stage, page, name, kind):
    seeds = count()

    def encode(length):
        text = texts.unbroken_run(kind, length, next(seeds))
        return page.evaluate("async (text) => (await bench.timed(encode, text)).ms", text)

    encode(100)  # Tables that are built on first use would flatter the ratio.
    return tenfold(stage, f"one run of {kind}, {name}", encode, SHORT_RUN)


def tenfold(stage, title, encode, length):
    times = interleaved(stage.repeats, {n: lambda n=n: encode(n) for n in (length, 10 * length)})
    measure = f"{10 * length:,} characters: {title}"
    return Figure(measure, times[10 * length], "ms", times[length], "a tenth of it", TARGET)
