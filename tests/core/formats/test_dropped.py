"""The files that a visitor gives the page."""

import json

import pytest
import tiktoken
from tokenizers import Tokenizer as Reference
from tokenizers import models

from tests.support.codecs import public
from tests.support.vocabularies import ranks_file
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import read_dropped

SMALL = Reference(models.BPE({"é": 0, "b": 1, "éb": 2}, [("é", "b")]))
FILE = SMALL.to_str(pretty=True).encode()
CHAT = [{"role": "user", "content": "é"}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_as_people_save_it(encoding):
    data = FILE.decode().replace("\n", "\r\n").encode(encoding)
    core = Codec(read_dropped({"Mön modèle.JSON": data}))
    assert public(core).encode("ébb")["ids"] == SMALL.encode("ébb").ids


@pytest.mark.parametrize(
    "template",
    [
        {"chat_template.jinja": b"{{ messages[0].content }}{{ eos_token }}"},
        {"chat_template.json": b'{"chat_template": "{{ messages[0].content }}{{ eos_token }}"}'},
    ],
)
def test_a_whole_model_folder(template):
    older = {"chat_template": "older"} if "chat_template.jinja" in template else {}
    config = json.dumps({"eos_token": {"content": "b"}, **older}).encode()
    others = {
        "config.json": b"{}",
        "vocab.json": b"{}",
        "README.md": b"",
        "tokenizer_config.json": config,
    }
    core = Codec(read_dropped({**template, **others, "tokenizer.json": FILE}))
    assert public(core).chat(CHAT)["ids"] == SMALL.encode("éb").ids
    assert core.pad_token()[0] == SMALL.token_to_id("b")


@pytest.mark.parametrize("name", ["r50k_base", "p50k_base", "cl100k_base", "o200k_base"])
def test_tiktokens_own_files_need_no_pattern(name):
    reference = tiktoken.get_encoding(name)
    export = read_dropped({"any.tiktoken": ranks_file(name).read_bytes()})
    assert export["pre_tokenizer"]["pretokenizers"][0]["pattern"] == {
        "FancyRegex": reference._pat_str
    }
    assert {t["content"]: t["id"] for t in export["added_tokens"]} == reference._special_tokens


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"own.tiktoken": b"YQ== 0\n"}, "Enter its pattern"),
        ({"tokenizer_config.json": b'{"tokenizer_class": "X"}'}, "Use the model's tokenizer.json"),
        ({"model.safetensors": b"\x10\0\0\0\0\0\0\0{}"}, "weights"),
        ({"tokenizer.model": b"\n\x03\n\x01a" * 4 + b"\n\x0e"}, "cut off"),
        ({"vocab.json": b'{"a": 0}'}, "Add its merges.txt"),
        ({"vocab.json": b'{"a": "0"}', "merges.txt": b"a b"}, "whole number"),
        ({"vocab.json": b'{"a": 0}', "merges.txt": b""}, "merges.txt is empty"),
        ({"merges.txt": b"a b"}, "Add its vocab.json"),
        ({"vocab.json": b'{"a</w>": 0}', "merges.txt": b"a b"}, "not a byte-level"),
        ({"vocab.txt": b"[UNK]\na\n"}, r"no line \[SEP\]"),
        ({"tekken.json": b'{"config": {}}'}, "'default_vocab_size' is missing"),
        ({"tokenizer.json": b"<html>", "vocab.txt": b"[UNK]\n[SEP]\n[CLS]"}, "HTML page"),
        ({"a.json": b'{"version" 1}'}, "line 1, column 12"),
        ({"a.json": FILE, "b.json": FILE}, "one at a time"),
        ({"a.json": FILE.decode().encode("latin-1")}, "save it as UTF-8"),
        ({"a.json": FILE, "tokenizer_config.json": b'{"chat_template": 1}'}, "not text"),
    ],
)
def test_the_wrong_files_are_named(files, message):
    with pytest.raises(TokplayError, match=message):
        read_dropped(files)


@pytest.mark.parametrize(
    ("length", "expected"), [(512, 512), (8192.0, 8192), (int(1e30), None), (None, None)]
)
def test_the_models_length_inputs_and_size_come_from_its_configs(length, expected):
    config = {"model_max_length": length, "model_input_names": ["input_ids"]}
    files = {
        "tokenizer.json": FILE,
        "tokenizer_config.json": json.dumps(config).encode(),
        "config.json": b'{"model_type": "x", "text_config": {"vocab_size": 7}}',
    }
    settings = read_dropped(files)["settings"]
    assert settings.get("model_max_length") == expected
    assert (settings["model_input_names"], settings["model_vocab_size"]) == (["input_ids"], 7)


def test_a_processors_template_yields_to_the_tokenizers_own():
    files = {
        "tokenizer.json": FILE,
        "tokenizer_config.json": b'{"chat_template": "own"}',
        "chat_template.json": b'{"chat_template": "the processor"}',
    }
    assert read_dropped(files)["settings"]["chat_template"] == "own"


@pytest.mark.parametrize(
    ("content", "ids", "file"),
    [
        (b'{"eos_token_id": 5}', [5], "generation_config.json"),
        (
            b'{"eos_token_id": [5, 6], "transformers_version": "5"}',
            [5, 6],
            "generation_config.json",
        ),
        (b'{"do_sample": true}', [2], "config.json"),
        (b'{"eos_token_id": 5, ', [], "generation_config.json"),
    ],
)
def test_the_generation_config_says_where_generation_stops(content, ids, file):
    files = {
        "tokenizer.json": FILE,
        "config.json": b'{"model_type": "x", "eos_token_id": 2}',
        "generation_config.json": content,
    }
    settings = read_dropped(files)["settings"]
    assert (settings["stop_ids"], settings["stop_ids_file"]) == (ids, file)
