"""Docs projects with figures, and what a figure shows."""

from dataclasses import dataclass

from playwright.sync_api import expect

from tests.support.browser import TIMEOUT_MS
from tests.support.screen import reference

MARKUP = '"><img src=x onerror=alert(1)></textarea></template></script> &amp; {{ x }} *a*'
# Only the first tab, which spares each build the work for the others.
LEAN_CONFIG = 'tools = ["tokenize"]\n'


@dataclass
class Sample:
    text: str
    tokenizer: str = "gpt2"
    view: str = "text"
    readonly: bool = False
    add_special_tokens: bool = True

    @property
    def ids(self):
        return reference(self.tokenizer).encode(
            self.text, add_special_tokens=self.add_special_tokens
        )

    @property
    def options(self):
        options = {"tokenizer": self.tokenizer, "count": len(self.ids), "view": self.view}
        if not self.add_special_tokens:
            options["add-special-tokens"] = "false"
        return options | ({"readonly": "true"} if self.readonly else {})

    def fence(self):
        options = " ".join(f"{name}={value}" for name, value in self.options.items())
        return f"```tokplay {options}\n{self.text}\n```\n"

    def myst(self):
        options = "".join(f":{name}: {value}\n" for name, value in self.options.items())
        return f"```{{tokplay}}\n{options}\n{self.text}\n```\n"

    def rest(self):
        options = [f":{name}: {value}" for name, value in self.options.items()]
        lines = [*options, "", *self.text.split("\n")]
        return ".. tokplay::\n" + "".join(f"   {line}\n" for line in lines)


TEN = [
    Sample("Hello, how are you today?"),
    Sample("Tokenization is unavoidable.", "bert", view="pieces"),
    Sample("ಕನ್ನಡ ಭಾಷೆ"),
    Sample(MARKUP),
    Sample("def f(x):\n    return x\n\nf(1)", readonly=True),
    Sample("A family: 👨‍👩‍👧", view="both"),
    Sample("1234567", view="ids", readonly=True),
    Sample("No template", "bert", add_special_tokens=False),
    Sample("Only the count", view="hide"),
    Sample("Hello<|endoftext|> " + "and on " * 20 + "it goes."),
]


def write_files(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    return folder


def expect_tokens(figure, ids):
    """Wait until a <tok-play> draws these ids, and counts them."""
    expect(figure.locator(".figure")).to_be_visible()
    shown = figure.evaluate(
        """async ({ shadowRoot: root }, [wanted, timeout]) => {
          const idOf = (token) => Number(token.dataset.id);
          const read = () => Array.from(root.querySelectorAll("#tokens [data-id]"), idOf);
          const end = Date.now() + timeout;
          while (String(read()) !== String(wanted) && Date.now() < end) {
            await new Promise((resolve) => setTimeout(resolve, 50));
          }
          return [read(), root.querySelector("[data-stat=tokens]").textContent];
        }""",
        [ids, TIMEOUT_MS],
    )
    assert shown == [ids, str(len(ids))], shown


def expect_theme(figure, theme):
    surface = {"light": "rgb(255, 255, 255)", "dark": "rgb(26, 29, 35)"}[theme]
    expect(figure.locator(".figure")).to_have_css("background-color", surface)


def expect_lanes(figure, text, tokenizers):
    """Wait until a comparison draws and counts each tokenizer's tokens."""
    counts = [f"{len(Sample(text, name).ids)} tokens" for name in tokenizers]
    expect(figure.locator(".lane-head span")).to_have_text(counts)
    for lane, name in zip(figure.locator(".lane").all(), tokenizers, strict=True):
        expect_ids(lane.locator(".tokens").first.locator("[data-id]"), Sample(text, name).ids)


def expect_tree(figure, word):
    """Wait until the merge tree ends in GPT-2's tokens for `word`."""
    ids = Sample(word).ids
    expect(figure.locator("#tree .box:not(:has(small))")).to_have_count(len(word))
    for token_id in ids:
        expect(figure.locator(f'#tree .box.result[data-id="{token_id}"]')).to_have_count(1)
    expect(figure.locator("#tree .box.result")).to_have_count(len(ids))


def expect_ids(elements, ids):
    expect(elements).to_have_count(len(ids))
    assert elements.evaluate_all("all => all.map((e) => Number(e.dataset.id))") == ids
