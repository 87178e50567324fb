"""The Train tab."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

import tokplay
from tests.support.browser import open_site
from tests.support.pictures import saved_svg, words_of
from tests.support.screen import (
    axe_violations,
    drawn_ids,
    drop,
    facts,
    follow_link,
    overflows_sideways,
)
from tests.support.tabs import open_tool
from tests.support.vocabularies import udhr

SPACES = pre_tokenizers.Metaspace(prepend_scheme="first")
BYTES = pre_tokenizers.ByteLevel(add_prefix_space=False)


def library(text, pre_tokenizer=SPACES, size=30_000):
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizer
    is_bytes = pre_tokenizer is BYTES
    options = {"initial_alphabet": BYTES.alphabet()} if is_bytes else {"special_tokens": ["[UNK]"]}
    trainer = trainers.BpeTrainer(vocab_size=size, min_frequency=2, show_progress=False, **options)
    tokenizer.train_from_iterator([text], trainer)
    return tokenizer


def downloaded(page, panel, name="tokenizer.json"):
    expect(panel).to_have_attribute("aria-busy", "false")
    with page.expect_download() as download:
        panel.get_by_role("button", name=name, exact=True).click()
    return json.loads(Path(download.value.path()).read_bytes())


def typed(panel, label="Training text"):
    return panel.get_by_label(label, exact=True).input_value()


def chips(panel, selector):
    return [it.replace("␣", "▁") for it in panel.locator(f"{selector} .chip").all_text_contents()]


@pytest.mark.parametrize("step", [0, 40])
def test_a_linked_step_shows_what_the_library_has_after_so_many_merges(screen, step):
    panel = open_tool(screen, "train", **{"train.step": step})
    text, held_out = typed(panel), typed(panel, "Held-out text")
    size = library(text, size=1).get_vocab_size() + step
    now, following = library(text, size=size), library(text, size=size + 1)

    encoding = now.encode(text)
    assert chips(panel, ".tokens-now") == encoding.tokens
    assert chips(panel, ".entries") == [now.id_to_token(n) for n in reversed(range(size))]
    pairs = Counter(
        (left, right)
        for (left, word), (right, other) in pairwise(
            zip(encoding.tokens, encoding.word_ids, strict=True)
        )
        if word == other
    )
    counts = panel.locator(".pairs .count").all_text_contents()
    assert list(map(int, counts)) == [count for _, count in pairs.most_common(8)]
    chosen = json.loads(following.to_str())["model"]["merges"][-1]
    assert chips(panel, ".pairs .chosen") == chosen
    assert chips(panel, ".tokens-now mark") == chosen * pairs[tuple(chosen)]
    per_word = [f"{len(now.encode(it)) / len(it.split()):.2f}" for it in (text, held_out)]
    assert list(facts(screen, "#panel-train .counters").values()) == [str(size), *per_word]


def test_stepping_playing_and_the_picture(screen):
    panel = open_tool(screen, "train", **{"train.entries": 4})
    caption = panel.locator(".step")
    panel.get_by_role("button", name="Next").dblclick()
    expect(caption).to_contain_text("Merge 3 of 4")
    panel.get_by_role("button", name="Back").click()
    svg = saved_svg(screen, panel)
    assert words_of(svg)[0] == "BPE from characters · after 1 of 4 merges"
    panel.get_by_role("button", name="Play").click()
    expect(caption).to_contain_text("Training ends after 4 merges")
    expect(panel.get_by_role("button", name="Play")).to_be_visible()
    panel.get_by_label("Merges made").fill("2")
    expect(caption).to_contain_text("Merge 3 of 4")
    assert axe_violations(screen) == []
    screen.set_viewport_size({"width": 360, "height": 700})
    assert not overflows_sideways(screen)


def test_from_bytes_it_equals_the_library_and_becomes_an_own_tokenizer(page, site):
    text = "def add(x):\n    return x + 1\n\ndef sub(x):\n    return x - 1  # é é\n"
    open_site(page, site.url)
    panel = open_tool(page, "train", **{"train.start": "bytes", "train.text": text})
    expected = library(text, BYTES)
    merges = json.loads(expected.to_str())["model"]["merges"]
    assert downloaded(page, panel)["model"]["merges"] == merges

    panel.get_by_role("button", name="Use this tokenizer").click()
    expect(page.locator("#tokenizer")).to_contain_text(f"BPE from bytes, {len(merges)} merges")
    page.fill("#text", text)
    expect(page.locator("#tokens [data-id]")).to_have_count(len(expected.encode(text)))
    assert drawn_ids(page) == expected.encode(text).ids
    page.go_back()
    expect(panel.get_by_label("Training text", exact=True)).to_have_value(text)


def test_a_dropped_corpus_extends_the_tokenizer_as_the_command_does(screen, tmp_path):
    rows = "".join(json.dumps({"text": line}) + "\n" for line in udhr("kan").splitlines())
    (tmp_path / "kn.jsonl").write_text(rows)
    report = tokplay.extend(
        "gpt2", tmp_path / "kn.jsonl", tmp_path / "out", add=300, keep_marks=True
    )

    settings = {"train.start": "tokenizer", "train.entries": 300, "train.keepMarks": 1}
    panel = open_tool(screen, "train", tokenizer="gpt2", **settings)
    drop(screen, "#panel-train textarea:not(.second)", "kn.jsonl", rows)
    expect(panel).to_contain_text("New entries are kept to Kannada")
    for name in "tokenizer.json", "embedding_map.json":
        assert downloaded(screen, panel, name) == json.loads((tmp_path / "out" / name).read_bytes())
    panel.get_by_label("Merges made").fill("300")
    held_out = report["held_out"]["curve"][-1]["tokens_per_word"]
    assert facts(screen, "#panel-train .counters")["Held out"] == f"{held_out:.2f}"
    panel.get_by_role("button", name="Back").click()
    expect(panel.locator("mark").first).to_be_visible()
    panel.get_by_role("button", name="Close").click()
    expect(panel.get_by_label("Training text", exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ({"train.text": " "}, "There is no text"),
        ({"train.text": "abc"}, "no pair of tokens occurs twice"),
        ({"train.entries": 0}, "between 1 and 20,000"),
        ({"train.start": "tokenizer", "tokenizer": "bert"}, "uses WordPiece"),
    ],
)
def test_what_cannot_be_trained_is_named(screen, link, cause):
    follow_link(screen, tool="train", **link)
    panel = screen.locator("#panel-train")
    expect(panel.get_by_role("alert")).to_contain_text(cause)
    expect(panel.get_by_role("button", name="Use this tokenizer")).to_be_disabled()


def test_a_long_training_can_be_cancelled_and_a_longer_one_is_refused(screen):
    panel = open_tool(screen, "train")
    words = " ".join(f"w{number}" for number in range(500_000))
    drop(screen, "#panel-train", "long.txt", words)
    panel.get_by_role("button", name="Cancel").click()
    expect(panel).to_contain_text("Cancelled.")
    drop(screen, "#panel-train", "longer.txt", words * 2)
    expect(panel.get_by_role("alert")).to_contain_text("limit of 5,000,000 characters")
