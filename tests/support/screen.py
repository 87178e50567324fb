"""Drive the page as a visitor does, and read what it shows."""

from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect
from transformers import AutoTokenizer

from tests.support.vocabularies import family_folder

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


@cache
def reference(family):
    return AutoTokenizer.from_pretrained(family_folder(family))


def follow_link(page, **values):
    """Open a link over a running page, which resets all that the link does not name."""
    page.evaluate(
        """async (fragment) => {
          for (const fold of document.querySelectorAll("#options, #limit-fold")) fold.open = false;
          history.replaceState(history.state, "", location.href.split("#")[0]);
          const changed = new Promise((resolve) => addEventListener("hashchange", resolve));
          location.hash = fragment;
          await changed;
          await new Promise((resolve) => setTimeout(resolve));
        }""",
        urlencode({"tool": "tokenize", **values}),
    )
    expect(page.locator("[role=tabpanel][aria-busy=true]:visible")).to_have_count(0)


def expect_counts(page, tokens, characters):
    expect(page.locator("[data-stat=characters]")).to_have_text(str(characters))
    expect(page.locator("[data-stat=tokens]")).to_have_text(str(tokens))


def drawn_ids(page, view="#tokens"):
    return page.locator(f"{view} [data-id]").evaluate_all("all => all.map(e => +e.dataset.id)")


def facts(page, selector):
    """The terms and values of the description lists in an element."""
    return page.locator(f"{selector} dt").evaluate_all(
        "all => Object.fromEntries(all.map(e => [e.textContent, e.nextSibling.textContent]))"
    )


def clipboard(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    return page.evaluate("navigator.clipboard.readText()")


def downloaded(page, button):
    """The file that a button saves, opened as text."""
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().open(encoding="utf-8-sig", newline="")


def export(page, kind):
    page.click("#export summary")
    return downloaded(page, f"Export {kind}")


def upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def drop(page, selector, name, text):
    transfer = page.evaluate_handle(
        """([name, text]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], name));
          return transfer;
        }""",
        [name, text],
    )
    page.dispatch_event(selector, "drop", {"dataTransfer": transfer})


def with_module(page, path, script, argument=None):
    """Run `script`, a function of one of the site's modules and `argument`."""
    module = page.evaluate_handle(
        """(path) => {
          const { assets } = JSON.parse(document.querySelector("#site").textContent);
          return import(new URL(`${assets}js/${path}`, document.baseURI));
        }""",
        path,
    )
    return module.evaluate(script, argument)


def axe_violations(page):
    """What axe-core finds on the page as it stands, in the light theme and the dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    found = []
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        found += [
            (theme, rule["id"], node["target"], node["failureSummary"])
            for rule in page.evaluate(
                "axe.run({resultTypes: ['violations'], preload: false}).then(r => r.violations)"
            )
            for node in rule["nodes"]
        ]
    return found


def overflows_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def pick_tokenizer(page, tokenizer_id):
    page.click("#tokenizer")
    page.click(f"#picker .option[value='{tokenizer_id}']")


def expect_tokenizer(page, name):
    """The picker shows this name as the chosen one."""
    expect(page.locator("#tokenizer-name")).to_have_text(name)


def open_own_dialog(page):
    page.click("#own-open")


def open_options(page):
    """Unfold the options under the main text box, such as "Add special tokens"."""
    page.locator("#input details").evaluate_all("all => all.forEach((fold) => fold.open = true)")
