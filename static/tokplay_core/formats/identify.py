"""Says what a file is, for the builder and the page alike. Its opening is enough for that."""

from __future__ import annotations

import json
import re
from typing import Literal, NamedTuple

from tokplay_core.errors import TokplayError
from tokplay_core.formats.ranks import is_ranks
from tokplay_core.formats.sentencepiece import is_sentencepiece
from tokplay_core.formats.tekken import is_tekken
from tokplay_core.formats.tokenizer_json import is_tokenizer_json
from tokplay_core.formats.vocab_files import is_merges, is_vocab_json, is_vocab_txt
from tokplay_core.limits import MAX_TOKENIZER_BYTES
from tokplay_core.parsing import opening_members, stand_in

OPENING_BYTES = 65_536

Use = Literal["tokenizer", "dataset", "text", "other"]


class Identity(NamedTuple):
    kind: str
    use: Use
    """Where the file belongs. "tokenizer" includes a tokenizer's settings, and broken downloads."""
    description: str
    """Completes the sentence "NAME is ..."."""
    advice: str
    """What to do if a tokenizer was wanted."""

    def refusal(self, name: str) -> TokplayError:
        return TokplayError(f"{name} is {self.description}. {self.advice}")


_INSTEAD = "Use the model's tokenizer.json."
_KINDS: dict[str, tuple[Use, str, str]] = {
    "tokenizer.json": ("tokenizer", "a tokenizer.json", ""),
    "tekken": ("tokenizer", "a tekken.json", ""),
    "ranks": ("tokenizer", "a tiktoken ranks file", ""),
    "sentencepiece": ("tokenizer", "a SentencePiece model", ""),
    "gguf": ("tokenizer", "a GGUF model", ""),
    "vocab.txt": ("tokenizer", "a WordPiece vocab.txt", ""),
    "vocab.json": (
        "tokenizer",
        "a bare vocabulary, without the rules for using it",
        "Add its merges.txt, or use the model's tokenizer.json.",
    ),
    "merges": (
        "tokenizer",
        "a list of BPE merges, without their vocabulary",
        "Add its vocab.json, or use the model's tokenizer.json.",
    ),
    "tokenizer_config": (
        "tokenizer",
        "a tokenizer_config.json, which holds settings but no vocabulary",
        _INSTEAD,
    ),
    "special_tokens": ("tokenizer", "a list of special tokens, not a vocabulary", _INSTEAD),
    "chat_template": ("tokenizer", "a chat template, which holds no vocabulary", _INSTEAD),
    "model_config": ("other", "a model's config.json, which holds no vocabulary", _INSTEAD),
    "generation_config": ("other", "a model's settings for generating text", _INSTEAD),
    "sentence_bert_config": ("other", "a sentence transformer's settings", _INSTEAD),
    "preprocessor_config": ("other", "a model's settings for resizing pictures", _INSTEAD),
    "processor_config": ("other", "a model's settings for the tokens of pictures", _INSTEAD),
    "weights_index": ("other", "an index of a model's weights", _INSTEAD),
    "weights": ("other", "a model's weights, not its tokenizer", _INSTEAD),
    "archive": ("other", "an archive", "Unpack it, and use the tokenizer.json inside."),
    "image": ("other", "a picture", _INSTEAD),
    "pdf": ("other", "a PDF", _INSTEAD),
    "binary": ("other", "a binary file of an unknown kind", _INSTEAD),
    "parquet": ("dataset", "a Parquet dataset", _INSTEAD),
    "jsonl": ("dataset", "a JSON Lines dataset", _INSTEAD),
    "table": ("dataset", "a table of data", _INSTEAD),
    "json": ("text", 'JSON without a "model", so not a tokenizer', _INSTEAD),
    "text": ("text", "plain text, not a tokenizer", _INSTEAD),
}
_MAGIC = {
    "gguf": rb"GGUF(.\0|\0{3})",
    "weights": rb'\x80\x02|\x89HDF|.{4}\0{4}\{"',
    "archive": rb"PK\x03\x04|\x1f\x8b|\xfd7zXZ|BZh[1-9]1AY|\x28\xb5\x2f\xfd|7z\xbc\xaf",
    "image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|\0.{3}ftyp(avif|heic)",
    "pdf": rb"%PDF-\d",
    "parquet": rb"PAR1\x15",
}
# For a file whose content does not tell: its reader will say what is wrong with it.
_KIND_BY_NAME = {
    r".*\.gguf": "gguf",
    r".*\.tiktoken": "ranks",
    r".*tokenizer_config.*\.json": "tokenizer_config",
    r"preprocessor_config.*\.json": "preprocessor_config",
    r"processor_config.*\.json": "processor_config",
    r"tokenizer( \(\d+\))?\.json": "tokenizer.json",
    r"tekken.*\.json": "tekken",
    r"vocab\.txt": "vocab.txt",
    r"vocab\.json": "vocab.json",
    r"merges\.txt": "merges",
    r".*\.jinja": "chat_template",
    r".*\.(jsonl|ndjson)": "jsonl",
    r".*\.(csv|tsv)": "table",
}
_KIND_BY_KEY = {
    "tokenizer_class": "tokenizer_config",
    "added_tokens_decoder": "tokenizer_config",
    "model_max_length": "tokenizer_config",
    "max_seq_length": "sentence_bert_config",
    "do_lower_case": "tokenizer_config",
    "eos_token": "special_tokens",
    "unk_token": "special_tokens",
    "weight_map": "weights_index",
}
_MODEL_KEYS = ("model_type", "architectures", "transformers_version")
WEIGHT_ENDINGS = (".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".onnx", ".h5")
_TOKENIZER_NAME = r".*\.(json|model|tiktoken|gguf)|(vocab|merges)\.txt"


def identify(name: str, data: bytes) -> Identity:
    """`data` is the file, or its first OPENING_BYTES. Content counts for more than the name.

    >>> identify("config.json", b'{"model_type": "gpt2"}').description
    "a model's config.json, which holds no vocabulary"
    """
    name, opening = name.lower().replace("\\", "/").rpartition("/")[2], data[:OPENING_BYTES]
    text = opening.decode(json.detect_encoding(opening), "replace")
    if not (kind := _binary_kind(name, opening, text)):
        if failure := stand_in(text):
            use: Use = "tokenizer" if re.fullmatch(_TOKENIZER_NAME, name) else "text"
            return Identity("stand-in", use, *failure)
        kind = _json_kind(name, text) or _lines_kind(text) or _named_kind(name, text)
    return identity_of(kind)


def identity_of(kind: str) -> Identity:
    return Identity(kind, *_KINDS[kind])


def check_tokenizer_file(name: str, size: int, opening: bytes) -> None:
    """Refuse what is too large to be a tokenizer, before the rest of it is read."""
    if size <= MAX_TOKENIZER_BYTES:
        return
    if (identity := identify(name, opening)).use == "other":
        raise identity.refusal(name)
    raise TokplayError(
        f"{name} has {size / 1e6:,.0f} MB, and the limit for a tokenizer is "
        f"{MAX_TOKENIZER_BYTES // 1_000_000} MB. Check that it is the tokenizer's file."
    )


def _binary_kind(name: str, opening: bytes, text: str) -> str | None:
    for kind, magic in _MAGIC.items():
        if re.match(magic, opening, re.DOTALL):
            return kind
    if is_sentencepiece(opening):
        return "sentencepiece"
    if b"\0" in opening:
        if name.endswith(".gguf"):
            return "gguf"
        if name.endswith(WEIGHT_ENDINGS):
            return "weights"
        if "\ufffd" in text[:-1]:  # The opening may end inside a character.
            return "binary"
    return None


def _json_kind(name: str, text: str) -> str | None:
    members, more_documents = opening_members(text)
    if not members:
        return None
    if more_documents:
        return "jsonl"
    if is_tokenizer_json(members):
        return "tokenizer.json"
    if is_tekken(members):
        return "tekken"
    if "tokenizer_config" in name:
        return "tokenizer_config"
    if "generation_config" in name:
        return "generation_config"
    if found := re.match("(pre)?processor_config", name):
        return found[0]
    if is_vocab_json(members) and name == "added_tokens.json":
        return "special_tokens"
    # A vocabulary may hold any word, "unk_token" too.
    if is_vocab_json(members) and (len(members) > 20 or _KIND_BY_KEY.keys().isdisjoint(members)):
        return "vocab.json"
    if any(key in members for key in _MODEL_KEYS):
        return "model_config"
    if "chat_template" in members:
        return "chat_template" if len(members) == 1 else "tokenizer_config"
    return next((kind for key, kind in _KIND_BY_KEY.items() if key in members), None)


def _lines_kind(text: str) -> str | None:
    lines = text.splitlines()
    whole_lines = lines[:-1] or lines
    if is_ranks(whole_lines):
        return "ranks"
    if is_merges(whole_lines):
        return "merges"
    return "vocab.txt" if is_vocab_txt(whole_lines) else None


def _named_kind(name: str, text: str) -> str:
    for pattern, kind in _KIND_BY_NAME.items():
        if re.fullmatch(pattern, name):
            return kind
    return "json" if name.endswith(".json") or opening_members(text)[0] else "text"
