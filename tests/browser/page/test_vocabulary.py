import csv
import json

import tiktoken
from playwright.sync_api import expect

from tests.support.screen import axe_violations, downloaded, overflows_sideways, reference
from tests.support.tabs import open_tool


def column(panel, number):
    return panel.locator(f"[role=cell]:nth-child({number})")


def test_search_and_filters_give_the_references_entries(screen):
    panel = open_tool(screen, "vocabulary", tokenizer="bert")
    vocabulary = reference("bert").get_vocab()
    found = panel.locator("#vocabulary-found")
    expect(found).to_have_text(f"{len(vocabulary):,} entries")

    panel.get_by_role("searchbox").fill("Berry")
    berries = sorted((piece for piece in vocabulary if "berry" in piece), key=vocabulary.get)
    expect(found).to_have_text(f"{len(berries)} entries")
    assert sorted(column(panel, 2).all_inner_texts(), key=vocabulary.get) == berries
    lengths = [str(len(piece.removeprefix("##"))) for piece in column(panel, 2).all_inner_texts()]
    expect(column(panel, 4)).to_have_text(lengths)
    panel.get_by_role("searchbox").fill("7592")
    expect(column(panel, 2).first).to_have_text(reference("bert").convert_ids_to_tokens(7592))
    panel.get_by_label("Kind").select_option("special")
    expect(found).to_contain_text("No entry matches")
    panel.get_by_role("searchbox").clear()
    expect(column(panel, 1)).to_have_text(list(map(str, sorted(reference("bert").all_special_ids))))
    assert not axe_violations(screen)

    open_tool(screen, "vocabulary", tokenizer="bert", **{"vocabulary.script": "Kannada"})
    kannada = [piece for piece in vocabulary if "\u0c80" <= piece[-1] <= "\u0cff"]
    expect(column(panel, 2)).to_have_text(sorted(kannada, key=vocabulary.get))
    expect(panel.get_by_label("Script")).to_have_value("Kannada")


def test_the_keyboard_reaches_the_end_of_200_000_entries_on_a_phone(screen):
    screen.set_viewport_size({"width": 360, "height": 640})
    panel = open_tool(screen, "vocabulary", tokenizer="o200k")
    encoding = tiktoken.get_encoding("o200k_base")
    rows = panel.get_by_role("rowgroup", name="Entries")
    rows.press("End")
    expect(column(panel, 1).last).to_have_text(str(encoding.max_token_value))
    shown = dict(zip(*(column(panel, n).all_text_contents() for n in (1, 5)), strict=True))
    assert 5 < len(shown) < 100
    for token_id, data in shown.items():
        assert bytes.fromhex(data) == encoding.decode_single_token_bytes(int(token_id))
    assert not overflows_sideways(screen)


def test_a_filtered_list_is_exported_whole(screen):
    pieces = reference("bert").get_vocab()
    expected = {number: piece for piece, number in pieces.items() if "##" in piece}
    panel = open_tool(screen, "vocabulary", tokenizer="bert", **{"vocabulary.query": "##"})
    panel.get_by_text("Export", exact=True).click()
    with downloaded(screen, "Export JSONL") as file:
        assert {row["id"]: row["piece"] for row in map(json.loads, file)} == expected
    panel.get_by_text("Export", exact=True).click()
    with downloaded(screen, "Export CSV") as file:
        assert {int(row["id"]): row["piece"] for row in csv.DictReader(file)} == expected
