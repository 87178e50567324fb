"""What a GGUF's header brings along, and what is refused. tests/gguf holds the ids to llama.cpp."""

import io
import random
import re
import struct
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.gguf import (
    BYTE_TOKENS,
    CHATML,
    gguf_bytes,
    packed,
    small_chat_model,
)
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.export.packing import dump_export, load_export
from tokplay_core.formats.dropped import read_dropped
from tokplay_core.formats.gguf.header import read_header
from tokplay_core.formats.gguf.splitting import SPLITTINGS

SMALL = small_chat_model()
WORDS = ["<unk>", "<s>", "</s>", "▁a", "a", "▁", "b"]
KINDS = [
    SMALL,
    {"model": "llama", "tokens": WORDS + BYTE_TOKENS, "scores": [-1.0] * 263},
    {
        "model": "t5",
        "tokens": WORDS,
        "scores": [-1.0] * 7,
        "precompiled_charsmap": b"\4" + bytes(9),
    },
    {"model": "bert", "tokens": WORDS, "unknown_token_id": 0, "bos_token_id": 1}
    | {"seperator_token_id": 2},
]


def read(data, name="a.gguf"):
    return Codec(load_export(dump_export(read_dropped({name: data}))))


def test_the_templates_roles_length_and_licence_come_along():
    named = {
        "tokenizer.chat_templates": ["tool_use"],
        "tokenizer.chat_template.tool_use": "{{ 1 }}",
    }
    codec = read(gguf_bytes(SMALL | named | {"general.license": "mit"}), "under another name")
    assert codec.settings["chat_template"] == {"default": CHATML, "tool_use": "{{ 1 }}"}
    assert codec.roles() == {"bos": ("<|im_start|>", 259), "eos": ("<|im_end|>", 260)}
    assert codec.settings["chat_variables"]["eos_token"] == "<|im_end|>"
    assert codec.settings["model_max_length"] == 4096
    assert codec.export["reference"]["licence"] == "mit"


def test_a_template_file_replaces_its_own_but_a_config_changes_nothing():
    files = {"a.gguf": gguf_bytes(SMALL), "chat_template.jinja": b"{{ 2 }}"}
    files["config.json"] = b'{"model_type": "qwen2", "eos_token_id": 5}'
    settings = read_dropped(files)["settings"]
    assert (settings["chat_template"], settings["stop_ids"]) == ("{{ 2 }}", [260])


def test_the_manual_lists_the_names_that_are_known():
    page = (Path(__file__).parents[3] / "docs/reference/gguf.md").read_text("utf-8")
    listed = page.partition("knows these names:")[2].split("\n\n")[1]
    assert re.findall("`(.*?)`", listed) == sorted(SPLITTINGS)


def test_reading_stops_at_the_end_of_the_header():
    header = gguf_bytes(SMALL)
    file = io.BytesIO(header + bytes(30_000_000))
    assert read_header(file.read, "a.gguf").data == header
    assert file.tell() < 2_000_000


def array(kind, count, rest=b""):
    return 9, struct.pack("<IQ", kind, count) + rest


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pre": "next-years"}, "unknown pre-tokenizer 'next-years'"),
        ({"pre": None}, "tokenizer.ggml.pre is missing"),
        ({"model": "rwkv"}, "unknown kind of vocabulary 'rwkv'"),
        ({"model": None}, "holds no tokenizer"),
        ({"model": None, "split.no": 1}, "Use a-00001-of-00002.gguf"),
        ({"model": "t5", "tokenizer.ggml.normalizer.nfc": True}, "option .*normalizer.nfc"),
        ({"model": "t5", "tokens": ["a", "b", "é"], "token_type": [1, 1, 4]}, "outside ASCII"),
        ({"tokens": None}, "lists no tokens"),
        ({"tokens": ["a", "a"]}, "the token 'a' twice"),
        ({"tokens": [1, 2]}, "tokens has the wrong type"),
        ({"tokens": array(8, 1, struct.pack("<Q", 1) + b"\xff")}, "not UTF-8"),
        ({"token_type": [1]}, "token_type is shorter"),
        ({"merges": None}, "no merges"),
        ({"merges": ["x y"]}, "missing token 'xy'"),
        ({"eos_token_id": "260"}, "eos_token_id has the wrong type"),
        ({"tokens": array(8, 2**60)}, "claims to hold"),
        ({"scores": array(6, 2**60)}, "over the limit of 200 MB"),
        ({"pre": (8, struct.pack("<Q", 2**63))}, "over the limit of 200 MB"),
        ({"a.b": array(9, 1, struct.pack("<IQ", 9, 1) * 100_000)}, "array of arrays"),
        ({"a.b": (13, b"")}, "unknown type 13"),
    ],
)
def test_a_refusal_names_the_cause(changes, message):
    with pytest.raises(TokplayError, match=message):
        read(gguf_bytes(SMALL | changes), "a-00002-of-00002.gguf")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"GGUF" + struct.pack("<I", 1), "version 1 GGUF"),
        (b"GGUF" + struct.pack(">I", 3), "big-endian"),
        (b"GGUF" + struct.pack("<IQQ", 3, 0, 2**40), "claims to have 1,099,511,627,776 keys"),
        (b"GGUF" + struct.pack("<IQQ", 3, 0, 2) + (packed("a")[1] + bytes(5)) * 2, "'a' twice"),
        (b"lmgg\0\0\0\0", "does not start with GGUF"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"),
    ],
)
def test_a_wrong_start_is_named(data, message):
    with pytest.raises(TokplayError, match=message):
        read(data)


def test_a_file_that_is_cut_anywhere_says_so():
    data = gguf_bytes(KINDS[2])
    for end in range(8, len(data)):
        with pytest.raises(TokplayError, match="cut off inside its header"):
            read(data[:end])


@pytest.mark.parametrize("rounds", [150, pytest.param(5000, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("values", KINDS, ids=lambda values: values["model"])
def test_a_damaged_file_works_or_is_refused(values, rounds):
    chance, whole, worked = random.Random(0), gguf_bytes(values), 0
    for _ in range(rounds):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 2)):
            # The keys lie at both ends, around the long lists.
            at = chance.choice([chance.randrange(len(data)), chance.randint(-200, 199)])
            data[at] = chance.choice([0, 1, 2, 8, 9, 255, chance.randrange(256)])
        with suppress(TokplayError):
            codec = read(bytes(data))
            codec.decode(codec.encoding("a b hello é<s>").ids)
            worked += 1
    assert 0 < worked < rounds
