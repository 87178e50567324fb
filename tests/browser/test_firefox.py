"""A smoke test: the site and the single file come alive in Firefox, and give the right tokens."""

import json

import pytest
from tokenizers import Tokenizer

from tests.support.firefox import start_firefox
from tests.support.sites import build
from tests.support.vocabularies import tokenizer_json

TEXT = "Hello from Firefox, naïve ಕನ್ನಡ 🦊"
TYPE_AND_READ = """async (text) => {
  await tokplay.ready;
  const box = document.querySelector("#text");
  const stat = (name) => Number(document.querySelector(`[data-stat=${name}]`).textContent);
  box.value = text;
  box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  while (stat("characters") !== [...text].length) await new Promise((go) => setTimeout(go, 50));
  return { tokens: stat("tokens"), ids: (await tokplay.encode("gpt2", text)).ids };
}"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with start_firefox(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def check_tokens(firefox, url):
    firefox.goto(url)
    ids = Tokenizer.from_file(str(tokenizer_json("gpt2"))).encode(TEXT).ids
    shown = firefox.evaluate(f"({TYPE_AND_READ})({json.dumps(TEXT)})")
    assert shown == {"tokens": len(ids), "ids": ids}


def test_the_site(firefox, site):
    check_tokens(firefox, site.url)


def test_the_single_file(firefox, tmp_path):
    check_tokens(firefox, (build(tmp_path, "gpt2", single_file=True) / "index.html").as_uri())
