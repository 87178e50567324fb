"""`show` in a real Jupyter kernel, and its picture in a browser."""

import pickle

import pytest
from jupyter_client.manager import run_kernel
from playwright.sync_api import expect

import tokplay
from tests.support.figures import MARKUP, Sample, expect_ids

TEXT = f"ಕನ್ನಡ costs $1 or $2\r\n{MARKUP}"


def outputs_of(*cells):
    outputs = []

    def collect(message):
        if message["msg_type"] in ("execute_result", "display_data", "error"):
            outputs.append(message["content"])

    with run_kernel() as kernel:
        for cell in cells:
            kernel.execute_interactive(cell, output_hook=collect, timeout=200)
    return outputs


def test_a_cell_shows_the_tokens_with_no_script_and_no_request(page, watch):
    first, second, error = outputs_of(
        f"import tokplay\ngpt2 = tokplay.load('gpt2')\ngpt2.show({TEXT!r})",
        "display(gpt2.show('Hello there', view='both'))",
        "gpt2.show(['Hello'])",
    )
    ids = Sample(TEXT).ids
    assert first["data"]["text/plain"].endswith(f"{len(ids)} tokens: {' '.join(map(str, ids))}")
    assert error["evalue"] == "show takes one string, not list."

    # As JupyterLab does it, beside an element that shares our class names.
    page.set_content('<p class="token tint-0 card">Theirs</p><main></main>')
    page.locator("main").evaluate(
        "(main, html) => { main.innerHTML = html; }",
        first["data"]["text/html"] + second["data"]["text/html"],
    )
    text, both = page.locator(".tokplay-picture").all()
    expect_ids(text.locator("[data-id]"), ids)
    assert text.locator("#tokens").text_content() == TEXT
    expect(text.locator("[data-stat=tokens]")).to_have_text(str(len(ids)))
    expect(both.locator("#token-ids")).to_have_text("".join(map(str, Sample("Hello there").ids)))
    assert page.locator("script, link, img, a, textarea").count() == 0
    assert not watch.requests

    colour = "e => getComputedStyle(e).backgroundColor"
    light = text.locator(".token").first.evaluate(colour)
    assert page.get_by_text("Theirs").evaluate(colour) == "rgba(0, 0, 0, 0)" != light
    page.evaluate("document.body.dataset.jpThemeLight = 'false'")
    assert text.locator(".token").first.evaluate(colour) != light


def test_a_pickled_tokenizer_can_still_show_and_a_long_text_is_refused():
    tokenizer = pickle.loads(pickle.dumps(tokplay.load("kannada")))
    assert repr(tokenizer.show("ಕನ್ನಡ")).startswith("ಕನ್ನಡ\n")
    with pytest.raises(tokplay.TokplayError, match="up to 20,000 characters"):
        tokenizer.show("a" * 20_001)
