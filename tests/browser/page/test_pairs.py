"""Pairs, split words and chunks in the Tokenize tab, against the reference library."""

import csv
import json

import pytest
from playwright.sync_api import expect

from tests.support.screen import (
    axe_violations,
    downloaded,
    drawn_ids,
    expect_counts,
    export,
    facts,
    follow_link,
    open_options,
    overflows_sideways,
    reference,
)

QUESTION, PASSAGE = "Where is 🙂 Mysuru?", "The palace stands in Karnataka."
DETAILS = {"return_offsets_mapping": True, "return_special_tokens_mask": True}


def test_a_pair_is_drawn_apart_inspected_and_exported(screen):
    pair = reference("bert")(QUESTION, PASSAGE, **DETAILS)
    ids = pair["input_ids"]
    follow_link(screen, tokenizer="bert", text=QUESTION)
    expect(screen.get_by_label("Second text", exact=True)).to_be_hidden()
    open_options(screen)
    screen.get_by_label("Second text", exact=True).fill(PASSAGE)
    expect_counts(screen, len(ids), len(QUESTION + PASSAGE))
    assert drawn_ids(screen) == ids
    assert screen.text_content("#tokens") == f"{QUESTION}\n{PASSAGE}"
    expect(screen.locator("#tokens hr + .token")).to_have_text("The")

    at = pair.tokens().index("palace")
    screen.locator("#tokens .token", has_text="palace").hover()
    expect(screen.locator("#inspector")).to_contain_text("Sequence")
    assert facts(screen, "#inspector").items() >= {
        ("Offsets", "{}–{}".format(*pair["offset_mapping"][at])),
        ("Type", str(pair["token_type_ids"][at])),
        ("Word", str(pair.word_ids()[at])),
        ("Sequence", str(pair.sequence_ids()[at])),
        ("Special", "0"),
    }
    with export(screen, "JSON") as file:
        assert json.load(file) == {
            "ids": ids,
            "tokens": pair.tokens(),
            "offsets": [list(span) for span in pair["offset_mapping"]],
            "type_ids": pair["token_type_ids"],
            "word_ids": pair.word_ids(),
            "sequence_ids": pair.sequence_ids(),
            "special_tokens_mask": pair["special_tokens_mask"],
        }
    screen.get_by_role("radio", name="Pieces").check()
    expect(screen.locator("#tokens hr + .token")).to_have_text("the")
    screen.set_viewport_size({"width": 360, "height": 640})
    assert not overflows_sideways(screen)
    assert not axe_violations(screen)


@pytest.mark.parametrize("texts", [("a b c d e f", "g h i"), ("a b", "c d e f"), ("a b c",) * 2])
def test_a_limit_cuts_a_pair_as_truncation_does(screen, texts):
    bert = reference("bert")
    follow_link(
        screen, tokenizer="bert", view="ids", text=texts[0], **{"tokenize.textPair": texts[1]}
    )
    screen.get_by_text("Token limit and chunks").click()
    for limit in range(5, 11):
        screen.fill("#limit", str(limit))
        kept = bert.encode(*texts, truncation=True, max_length=limit)
        expect(screen.locator("#tokens .token:not(.over-limit)")).to_have_text(list(map(str, kept)))


def test_a_list_of_words_from_a_link(screen):
    words = ["New York", "isn't", "Mysuru"]
    split = reference("bert")(words, is_split_into_words=True, **DETAILS)
    follow_link(screen, tokenizer="bert", text=repr(words), **{"tokenize.words": 1})
    expect(screen.get_by_label("Already split into words")).to_be_visible()
    assert (drawn_ids(screen), screen.text_content("#tokens")) == (split.input_ids, " ".join(words))
    with export(screen, "CSV") as file:
        rows = list(csv.DictReader(file))[1:-1]
    spans = zip(split.word_ids()[1:-1], split["offset_mapping"][1:-1], strict=True)
    assert [(row["word_id"], row["text"]) for row in rows] == [
        (str(word), words[word][start:end]) for word, (start, end) in spans
    ]
    screen.fill("#text", '["New York", ')
    expect(screen.get_by_role("alert")).to_contain_text("list of words cannot be read")


def test_chunks_fit_and_join_to_the_text(screen):
    text = "".join(f"Sentence {number} has a 🙂 and ಕನ್ನಡ in it. " for number in range(40))
    follow_link(screen, tokenizer="bert", text=text, **{"tokenize.chunks": 1})
    expect(screen.locator("#chunks")).to_contain_text("Enter a token limit")
    screen.fill("#limit", "40")
    with downloaded(screen, "Chunks as JSONL") as file:
        chunks = [json.loads(line) for line in file]
    assert list(chunks[0]) == ["file", "start", "end", "tokens", "text"]
    expect(screen.locator("#chunks")).to_contain_text("CSV adds '")
    assert "".join(chunk["text"] for chunk in chunks) == text
    for chunk in chunks:
        assert chunk["text"] == text[chunk["start"] : chunk["end"]]
        assert chunk["tokens"] == len(reference("bert").encode(chunk["text"])) <= 40
    expect(screen.locator("#chunks")).to_contain_text(f"{len(chunks)} chunks")
    expect(screen.locator(".chunk .mono").first).to_have_text(chunks[0]["text"])

    screen.get_by_label("Overlap in tokens").fill("12")
    with downloaded(screen, "Chunks as CSV") as file:
        first, second, *_ = csv.DictReader(file)
    expect(screen.locator(".chunk mark").first).to_have_text(
        text[int(second["start"]) : int(first["end"])]
    )
    assert not axe_violations(screen)
    screen.fill("#limit", "2")
    expect(screen.locator("#chunks [role=alert]")).to_contain_text("Raise the token limit.")
    expect(screen.get_by_role("button", name="Chunks as JSONL")).to_be_disabled()


def test_chunks_can_follow_markdown(screen):
    sections = [f"# {title}\n\n{'The fort is old. ' * 4}\n\n" for title in ("One", "Two")]
    link = {"tokenize.chunks": 1, "tokenize.limit": 26}
    follow_link(screen, tokenizer="bert", text="".join(sections), **link)
    first = screen.locator(".chunk .mono").first
    expect(first).to_contain_text("# Two")
    screen.get_by_label("Follow Markdown").check()
    expect(first).to_have_text(sections[0])
