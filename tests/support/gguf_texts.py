"""Texts and vocabularies that show where a tokenizer differs from llama.cpp."""

import random
from functools import cache
from itertools import product

from tests.support.texts import BUSY_BLOCKS, FRAGMENTS
from tests.support.vocabularies import UDHR_LANGUAGES, udhr
from tokplay_core.unicode.byte_alphabet import ALPHABET

WITH_CASES = ["bert-bge", "llama-spm", "gpt-2", "deepseek-coder"]
SLOW_WITH_CASES = ["llama-bpe", "qwen2", "qwen35", "gemma-4", "command-r"]
SLOW_WITH_CASES += ["deepseek-llm", "falcon", "refact", "phi-3", "mpt", "starcoder"]
PIECES = [*FRAGMENTS, "~", "`", "$", "/", "'Re", "'ve", "é", "e\u0301", "ǅ"]
PIECES += ["\u3000", "\xa0", "\x85", "\n\n", " \n", "\x1c", "\v", "\x04"]
PIECES += ["12", "٣", "Ab", "aB", "漢", "あ", "。", "(", "|", "ü"]


def random_texts(count, pieces, seed=0):
    chance = random.Random(seed)
    blocks = [*BUSY_BLOCKS, (0x20, 0x7E), (0x20, 0x7E), (0xA0, 0xD7FF), (0x10000, 0x323FF)]

    def part():
        if chance.random() < 0.6:
            return chance.choice(pieces) * chance.choice([1, 1, 1, 1, 2, 3, 19])
        block = chance.choice(blocks)
        return "".join(chr(chance.randint(*block)) for _ in range(chance.randint(1, 3)))

    return ["".join(part() for _ in range(chance.randint(1, 10))) for _ in range(count)]


@cache
def udhr_lines(step):
    return [line for language in UDHR_LANGUAGES for line in udhr(language).split("\n")[::step]]


@cache
def revealing_vocabulary():
    """Any two neighbouring characters of a word merge, so its ids show where a text was split."""
    lasts, firsts = range(0xC0), [*range(0x80), *range(0xC2, 0xF5)]
    pairs = [(ALPHABET[last], ALPHABET[first]) for last, first in product(lasts, firsts)]
    random.Random(0).shuffle(pairs)
    tokens = [*ALPHABET, *map("".join, pairs), "Hello", "<|endoftext|>"]
    merges = [*map(" ".join, pairs), " ".join(pairs[0])]
    return {"model": "gpt2", "tokens": tokens, "merges": merges, "bos_token_id": len(tokens) - 1}


COMMON_NAMES = ("llama-bpe", "qwen2", "gpt-4o", "tekken", "deepseek-v3")


def every_character(frame):
    points = [*range(0xD800), *range(0xE000, 0x33500), *range(0xE0000, 0xE0200)]
    points += [0xEFFFF, 0xF0000, 0xFFFFD, 0xFFFFE, 0x10FFFD, 0x10FFFF]
    texts = [frame.replace("@", chr(point)) for point in points]
    return ["".join(texts[start : start + 300]) for start in range(0, len(texts), 300)]
