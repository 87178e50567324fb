import json
from itertools import pairwise

from playwright.sync_api import expect

from tests.support.screen import (
    axe_violations,
    drawn_ids,
    follow_link,
    overflows_sideways,
    reference,
)
from tests.support.tabs import open_tool

WORD = "uncharacteristically"


def backend_model(family):
    return json.loads(reference(family).backend_tokenizer.to_str())["model"]


def test_the_tree_steps_through_the_references_merges(screen):
    panel = open_tool(screen, "explain", text=f"An {WORD} long word")
    pieces = reference("gpt2").tokenize(f" {WORD}")
    standing = panel.locator(".box[data-state=standing] bdi")
    expect(standing).to_have_count(len(pieces))
    assert sorted(standing.all_inner_texts()) == sorted(pieces)

    merges = backend_model("gpt2")["merges"]
    ranks = {tuple(pair): rank for rank, pair in enumerate(merges)}
    symbols = list(f"Ġ{WORD}")
    panel.get_by_role("button", name="Start").press("Enter")
    expect(standing).to_have_text(symbols)
    for _ in range(3):
        rank, at = min((ranks.get(pair, len(ranks)), n) for n, pair in enumerate(pairwise(symbols)))
        symbols[at : at + 2] = ["".join(merges[rank])]
        panel.get_by_role("slider").press("ArrowRight")
        expect(panel.locator(".box.newest")).to_have_text(f"{symbols[at]}{rank}")
        assert sorted(standing.all_inner_texts()) == sorted(symbols)
    assert not axe_violations(screen)

    open_tool(screen, "explain", text=f"An {WORD} long", **{"explain.at": 25, "explain.step": 1})
    expect(panel.locator(".word-view .step")).to_contain_text("Merge 1 of 4")


def test_stages_name_what_they_drop_and_cut(screen):
    text = f"Héllo\u200b, {WORD} <img src=x>"
    panel = open_tool(screen, "explain", tokenizer="bert", text=text, **{"explain.scope": "text"})
    backend = reference("bert").backend_tokenizer
    normalized = backend.normalizer.normalize_str(text)
    words = [word for word, _ in backend.pre_tokenizer.pre_tokenize_str(normalized)]
    expect(panel.locator("[data-role=normalizer] .output")).to_have_text(normalized)
    expect(panel.locator("[data-role=normalizer] .drops")).to_contain_text("U+200B")
    expect(panel.locator("[data-role=pre-tokenizer] .stretch")).to_have_text(words)
    assert drawn_ids(screen, "[data-role=post-processor]") == reference("bert").encode(text)
    expect(panel.locator(".matches .chip")).to_have_text(reference("bert").tokenize(WORD))
    expect(panel.locator("#explain-cuts strong")).to_have_text(
        ["the pre-tokenizer BertPreTokenizer", "the model WordPiece"]
    )
    panel.locator(".tokens").press("Home")
    expect(panel.locator(".matches .chip")).to_have_text(["hello"])


def test_cuts_inside_a_character_are_counted(screen):
    text = "ಕನ್ನಡ is 🙂"
    panel = open_tool(screen, "explain", text=text, **{"explain.scope": "text"})
    backend = reference("gpt2").backend_tokenizer
    pieces = backend.pre_tokenizer.pre_tokenize_str(text)
    offsets = backend.encode(text).offsets
    inside = sum(after[0] < before[1] for before, after in pairwise(offsets))
    expect(panel.locator("[data-role=pre-tokenizer]")).to_contain_text(f"{len(pieces) - 1} cuts")
    expect(panel.locator("[data-role=model]")).to_contain_text(
        f"Makes {len(offsets) - len(pieces)} cuts, {inside} inside a character"
    )


def test_the_best_path_has_the_references_scores_on_a_phone(screen):
    screen.set_viewport_size({"width": 360, "height": 640})
    panel = open_tool(screen, "explain", tokenizer="t5", text=WORD)
    ids = reference("t5").encode(WORD, add_special_tokens=False)
    entries = backend_model("t5")["vocab"]
    scores = [entries[n][1] for n in ids]
    assert drawn_ids(screen, ".diagram") == ids
    written = [f"{score:.2f}".replace("-", "−") for score in (*scores, sum(scores))]
    expect(panel.locator(".box.result small, .score strong")).to_have_text(written)
    assert not overflows_sideways(screen)
    assert not axe_violations(screen)


def test_it_follows_tokenize_the_caret_and_the_excerpt_buttons(screen):
    text = "🙂 first second " + "word " * 300
    follow_link(screen, text=text)
    screen.locator("#tokens .token", has_text="second").click()
    screen.get_by_role("tab", name="Explain").click()
    chosen = screen.locator("#explain-cuts .chip")
    expect(chosen).to_have_text("Ġsecond")
    screen.focus("#text")
    screen.evaluate("document.querySelector('#text').setSelectionRange(8, 8)")
    expect(chosen).to_have_text("Ġfirst")
    screen.get_by_role("button", name="Later").click()
    expect(chosen).to_have_text("Ġword")
    expect(screen.get_by_role("button", name="Earlier")).to_be_enabled()
    screen.click("#text-clear")
    expect(screen.locator("#panel-explain")).to_contain_text("Type some text")
