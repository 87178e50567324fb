"""Runs the library's normalizers so that each character's origin shows."""

import json
from base64 import b64encode
from functools import cache

from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from scripts.probe_unicode_graphemes import build_charsmap
from tests.support.vocabularies import tokenizer_json
from tokplay_core.pipeline.normalizers.registry import build_normalizer


def sequence(*steps):
    return {"type": "Sequence", "normalizers": list(steps)}


def replace(content, **pattern):
    return {"type": "Replace", "pattern": pattern, "content": content}


def bert(clean_text=True, handle_chinese_chars=True, strip_accents=None, lowercase=True):
    return {"type": "BertNormalizer", **locals()}


def precompiled(charsmap):
    return {"type": "Precompiled", "precompiled_charsmap": b64encode(charsmap).decode()}


def with_rules(rules):
    return precompiled(build_charsmap({key.encode(): value for key, value in rules.items()}))


@cache
def t5():
    return json.loads(tokenizer_json("t5").read_text("utf-8"))["normalizer"]


def traced(normalizer, text):
    """The normalized text, with its origins written out."""
    output, origins = normalizer.normalize(text)
    return output, list(range(len(output))) if origins is None else list(origins)


class Pair:
    """One normalizer, as the core and as the library build it from the same JSON."""

    def __init__(self, spec):
        self.ours = build_normalizer(spec)
        tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("(?m:.)"), "isolated")
        self.library = Tokenizer.from_str(
            json.dumps(json.loads(tokenizer.to_str()) | {"normalizer": spec})
        )

    def expected(self, text):
        origins = [start if end else -1 for start, end in self.library.encode(text).offsets]
        return self.library.normalizer.normalize_str(text), origins

    def check(self, text):
        result = traced(self.ours, text)
        assert result == self.expected(text), ascii(text[:200])
        return result
