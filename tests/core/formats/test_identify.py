"""What a file is, from its name and its opening."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.samples import HTML_PAGE, LFS_POINTER, SAVED_AS, small_json, small_ranks
from tests.support.vocabularies import family_folder
from tokplay_core.errors import TokplayError
from tokplay_core.formats.identify import OPENING_BYTES, identify
from tokplay_core.parsing import decode_text

ROW = json.dumps({"messages": [{"role": "user", "content": "Hi"}], "model": "gpt-4o"})


@pytest.mark.parametrize(
    ("family", "name", "kind"),
    [
        ("gpt2", "tokenizer.json", "tokenizer.json"),
        ("gpt2", "tokenizer_config.json", "tokenizer_config"),
        ("gpt2", "config.json", "model_config"),
        ("gpt2", "vocab.json", "vocab.json"),
        ("gpt2", "merges.txt", "merges"),
        ("bert", "vocab.txt", "vocab.txt"),
        ("t5", "tokenizer.json", "tokenizer.json"),
        ("t5", "tokenizer_config.json", "tokenizer_config"),
        ("t5", "spiece.model", "sentencepiece"),
    ],
)
def test_a_models_files_are_known_by_their_opening_under_any_name(family, name, kind):
    opening = (family_folder(family) / name).read_bytes()[:OPENING_BYTES]
    assert identify(name, opening).kind == identify("download", opening).kind == kind


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_way_of_saving_makes_no_difference(form):
    texts = {"tokenizer.json": small_json(), "ranks": small_ranks(), "jsonl": f"{ROW}\n{ROW}\n"}
    for kind, text in texts.items():
        assert identify("file", SAVED_AS[form](text)).kind == kind


@pytest.mark.parametrize(
    ("name", "content", "use", "description"),
    [
        ("cat", b"\x89PNG\r\n\x1a\n\0\0", "other", "a picture"),
        ("cat.txt", b"\xff\xd8\xff\xe0\0\x10JFIF", "other", "a picture"),
        ("model.gguf", b"GGUF\3\0\0\0", "tokenizer", "a GGUF model"),
        ("song", b"ID3\4\0\0\0\0\xff\xfb\x90", "other", "binary"),
        ("rows", b"PAR1\x15\4", "dataset", "Parquet"),
        ("rows.CSV", "a,b\n1,2", "dataset", "table"),
        ("one.jsonl", ROW, "dataset", "JSON Lines"),
        ("chat.json", ROW, "text", "JSON"),
        ("train.pt", "Olá, mundo", "text", "plain text"),
        ("notes", "GGUF is a format", "text", "plain text"),
        ("years", "Year 2020\nYears 2021\n", "text", "plain text"),
        ("year", "Year 2020\n", "text", "plain text"),
        ("poem", "\n\n\n\n\n\n\n\n\n\n\n\nRoses are red", "text", "plain text"),
        ("café.txt", "café".encode("cp1252"), "text", "plain text"),
        ("page.html", HTML_PAGE, "text", "HTML page"),
        ("tokenizer.json", HTML_PAGE, "tokenizer", "HTML page"),
        ("spiece.model", LFS_POINTER, "tokenizer", "Git LFS pointer"),
        ("deep.json", '{"a":' * 20_000, "text", "JSON"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_what_is_no_tokenizer_is_named(name, content, use, description):
    identity = identify(name, content.encode() if isinstance(content, str) else content)
    assert identity.use == use
    assert description in identity.description


@given(st.sampled_from([b"", b"\n", b'{"a":', b"\xff\xfe", b"YQ== "]), st.binary(max_size=40))
def test_any_bytes_get_an_answer(start, rest):
    assert identify("file", start + rest).description


def test_another_encoding_is_named_with_its_place():
    with pytest.raises(TokplayError, match=r"menu\.txt is not UTF-8 text: line 2 .* 0xE9"):
        decode_text("Menu\ncafé".encode("cp1252"), "menu.txt")
