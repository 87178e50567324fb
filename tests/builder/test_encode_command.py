"""What `tokplay encode` prints, and that it does so in slices."""

import json
import sys

import pytest
from tokenizers import processors

from tests.support.commands import invoke
from tests.support.samples import small_bpe


@pytest.fixture(autouse=True)
def reference(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys.modules["tokplay.cli.encode"], "_SLICE_TOKENS", 2)
    tokenizer = small_bpe()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A <fin>", special_tokens=[("<fin>", 259)]
    )
    tokenizer.save("small.json")
    return tokenizer


@pytest.mark.parametrize("flags", [[], ["--no-special-tokens"]])
@pytest.mark.parametrize("text", ["", "hi", "hi hi ನ<fin>!"])
def test_the_slices_join_to_one_json_document(reference, text, flags):
    expected = reference.encode(text, add_special_tokens=not flags)
    whole = {"ids": expected.ids, "tokens": expected.tokens, "offsets": expected.offsets}
    assert invoke("encode", "small.json", text, "--json", *flags).stdout == json.dumps(whole) + "\n"


def test_text_beyond_ascii_is_shown_beside_its_spelling():
    lines = invoke("encode", "small.json", "ನ hi").stdout.splitlines()
    assert [" ".join(line.split()[2:]) for line in lines[:-1]] == [
        "TOKEN TEXT",
        "à ನ (part)",
        "² ನ (part)",
        "¨ ನ (part)",
        "Ġhi ' hi'",
        "<fin>",
    ]


def test_a_second_file_points_to_count():
    result = invoke("encode", "small.json", "--file", "a", "--file", "b")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "tokplay count" in result.stderr


def test_a_file_name_given_as_the_text_points_to_the_option():
    assert "use --file small.json" in invoke("encode", "small.json", "small.json").stderr
    done = invoke("encode", "small.json", "hi " * 2000)
    assert (done.exit_code, "--file" in done.stderr) == (0, False)
