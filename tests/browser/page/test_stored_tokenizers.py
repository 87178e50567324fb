"""Own tokenizers in IndexedDB, exactly as version 1 (commit 00e569a) wrote them."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.samples import small_bpe
from tests.support.screen import expect_counts, pick_tokenizer

STORED = Path(__file__).with_name("own_tokenizers_version_1.json").read_text("utf-8")
TEXT = "hi hi there"
# The file has {"utf8": ...} for each ArrayBuffer.
RESTORE = """(json) => new Promise((resolve) => {
  const revive = (_, value) => value?.utf8 ? new TextEncoder().encode(value.utf8).buffer : value;
  const { name, version, stores } = JSON.parse(json, revive);
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const [store, rows] of Object.entries(stores)) {
      const made = opening.result.createObjectStore(store);
      for (const [key, value] of Object.entries(rows)) made.put(value, key);
    }
  };
  opening.onsuccess = () => resolve(opening.result.close());
})"""


def test_they_open_whole(page, site):
    page.route("**/blank", lambda route: route.fulfill(body=""))
    page.goto(f"{site.url}blank")
    page.evaluate(RESTORE, STORED)
    open_site(page, f"{site.url}#text={TEXT}")
    ids = {card["name"]: card["id"] for card in json.loads(STORED)["stores"]["cards"].values()}
    expected = {
        "tokenizer.json": small_bpe().encode(TEXT).ids,
        "vocab.txt": [2, 5, 5, 6, 7, 3],
        "mine.tiktoken": [256, 257, *b" there"],
    }
    assert ids.keys() == expected.keys()
    for name, own in ids.items():
        pick_tokenizer(page, own)
        expect(page.locator("#tokenizer-name")).to_have_text(name)
        expect_counts(page, len(expected[name]), len(TEXT))
        assert (
            page.evaluate("(args) => tokplay.encode(...args)", [own, TEXT])["ids"] == expected[name]
        )

    arguments = [ids["tokenizer.json"], [{"role": "user", "content": "hi"}]]
    assert page.evaluate("(args) => tokplay.chat(...args)", arguments)["text"] == "hi<fin>"
