"""Small tokenizer files, and the ways in which people save files."""

import base64
import json

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

SAVED_AS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "blank lines": lambda text: ("\n\n" + text.replace("\n", "\n\n") + "\n \n").encode(),
}
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1355256\n"
HTML_PAGE = "<!DOCTYPE html>\n<html><head><title>tokenizer.json at main</title></head></html>"


def small_bpe(merges=(("h", "i"), ("Ġ", "hi"))):
    """A byte-level BPE with a special token and an entry that is not ASCII."""
    pieces = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
    tokenizer = Tokenizer(models.BPE({piece: n for n, piece in enumerate(pieces)}, list(merges)))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["[PAD]", "<fin>"])
    return tokenizer


def small_json(**changes):
    """`small_bpe` as a file's text, with some top-level keys changed."""
    return json.dumps({**json.loads(small_bpe().to_str()), **changes}, indent=1, ensure_ascii=False)


def small_ranks():
    tokens = [*(bytes([byte]) for byte in range(256)), b"hi", b" hi"]
    return "".join(f"{base64.b64encode(token).decode()} {n}\n" for n, token in enumerate(tokens))
