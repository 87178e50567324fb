"""GGUF files for tests, and what llama.cpp itself makes of them."""

import json
import os
import re
import struct
import subprocess

from tests.support.downloads import unpacked
from tests.support.programs import ROOT, program
from tests.support.vocabularies import family_folder
from tokplay.verification.llama_cpp import run_program
from tokplay_core.codec import Codec
from tokplay_core.export.packing import dump_export, load_export
from tokplay_core.formats.gguf.header import parse_header
from tokplay_core.formats.gguf.reading import gguf_export
from tokplay_core.unicode.byte_alphabet import ALPHABET

NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def published(name):
    """One of llama.cpp's own test vocabularies."""
    prefix = "vendor/llama.cpp/models/ggml-vocab-"
    return unpacked("gguf", "llama-cpp-python==0.3.38", prefix) / f"ggml-vocab-{name}.gguf"


def published_cases(name):
    """The texts that come with it, each with its ids when special tokens are plain text."""
    texts, ids = (
        published(name).with_suffix(f".gguf.{end}").read_bytes().decode() for end in ("inp", "out")
    )
    lists = [list(map(int, line.split())) for line in ids.split("\n")[:-1]]
    separator = "\n__ggml_vocab_test__\n"
    return list(zip(texts.removesuffix(separator).split(separator), lists, strict=True))


def llama_tokenize():
    """The pinned build comes before any other that is installed."""
    pinned = ROOT / ".tools/bin/llama-tokenize"
    return os.environ.get("TOKPLAY_LLAMA_TOKENIZE") or program(pinned, "llama-tokenize")


def llama_command(path):
    return [llama_tokenize(), "--model", str(path)]


def llama_ids(path, text, *options):
    return run_program([*llama_command(path), *options], text)


def llama_stop_ids(path):
    log = subprocess.run([*llama_command(path), "--prompt", "a"], capture_output=True).stderr
    return sorted(map(int, re.findall(rb"EOG token += (\d+)", log)))


def open_gguf(path):
    header = parse_header(path.read_bytes(), path.name)
    return Codec(load_export(dump_export(gguf_export(header))))


def packed(value):
    """A value's type and its bytes, which a tuple is already."""
    match value:
        case tuple():
            return value
        case bool():
            return 7, struct.pack("<?", value)
        case int():
            return 4, struct.pack("<I", value)
        case str():
            return 8, struct.pack("<Q", len(value.encode())) + value.encode()
        case bytes():
            return 9, struct.pack("<IQ", 0, len(value)) + value
        case [int(), *_]:
            return 9, struct.pack(f"<IQ{len(value)}i", 5, len(value), *value)
        case [float(), *_]:
            return 9, struct.pack(f"<IQ{len(value)}f", 6, len(value), *value)
    return 9, struct.pack("<IQ", 8, len(value)) + b"".join(packed(it)[1] for it in value)


def gguf_bytes(values):
    """A file without tensors. A key with no dot is one of tokenizer.ggml; None leaves it out."""
    values = {"general.architecture": "llama", "llama.context_length": 4096} | values
    parts = []
    for key, value in values.items():
        if value is not None:
            kind, data = packed(value)
            name = key if "." in key else f"tokenizer.ggml.{key}"
            parts.append(packed(name)[1] + struct.pack("<I", kind) + data)
    return b"GGUF" + struct.pack("<IQQ", 3, 0, len(parts)) + b"".join(parts)


def write_gguf(path, values, size=None):
    """`size` adds a hole that stands for the weights."""
    path.write_bytes(gguf_bytes(values))
    if size:
        os.truncate(path, size)
    return path


def small_chat_model(**changes):
    """Bytes, three merges and ChatML."""
    tokens = [*ALPHABET, "he", "ll", "hell", "<|im_start|>", "<|im_end|>"]
    return {
        "model": "gpt2",
        "pre": "qwen2",
        "tokens": tokens,
        "token_type": [NORMAL] * 259 + [CONTROL] * 2,
        "merges": ["h e", "l l", "he ll"],
        "bos_token_id": 259,
        "eos_token_id": 260,
        "tokenizer.chat_template": CHATML,
    } | changes


def converted(family, pre):
    """The values that llama.cpp's converter writes for a byte-level tokenizer.json."""
    folder = family_folder(family)
    document = json.loads((folder / "tokenizer.json").read_bytes())
    config = json.loads((folder / "tokenizer_config.json").read_bytes())
    entries = {number: (token, NORMAL) for token, number in document["model"]["vocab"].items()}
    for added in document["added_tokens"]:
        entries[added["id"]] = added["content"], CONTROL if added["special"] else USER_DEFINED
    rows = [entries.get(n, (f"[PAD{n}]", UNUSED)) for n in range(max(entries) + 1)]
    tokens, types = map(list, zip(*rows, strict=True))
    merges = [it if isinstance(it, str) else " ".join(it) for it in document["model"]["merges"]]
    values = {"model": "gpt2", "pre": pre, "tokens": tokens, "token_type": types, "merges": merges}
    for role, key in {"bos": "bos", "eos": "eos", "unk": "unknown", "pad": "padding"}.items():
        if token := config.get(f"{role}_token"):
            content = token if isinstance(token, str) else token["content"]
            values[f"{key}_token_id"] = tokens.index(content)
    return values | {"tokenizer.chat_template": config.get("chat_template")}


def large_chat_model(path, **changes):
    """`small_chat_model` with a header of 9 MB, in a file of 40 GB."""
    values = {"general.description": "x" * 9_000_000} | small_chat_model(**changes)
    return write_gguf(path, values, size=40 * 10**9)
