"""Normalizers with every option, and the texts that set them apart."""

from itertools import product
from random import Random

from tests.support.normalizers import bert, replace, sequence, with_rules

PLAIN = ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt", "ByteLevel"]
FLAGS = [True, False]
SPECS = {
    **{name: {"type": name} for name in PLAIN},
    "bert": bert(),
    "bert-cased": bert(lowercase=False),
    "bert-accents-only": bert(False, False, True, False),
    "bert-keeps-accents": bert(strip_accents=False),
    **{
        f"strip-{left}-{right}": {"type": "Strip", "strip_left": left, "strip_right": right}
        for left, right in product(FLAGS, FLAGS)
    },
    "prepend": {"type": "Prepend", "prepend": "▁▁"},
    "replace-character": replace("▁", String=" "),
    "replace-longer": replace("XYZ", String="aa"),
    "replace-with-nothing": replace("", String="e"),
    "replace-spaces": replace(" ", Regex=" {2,}"),
    "replace-class": replace("_", Regex=r"\s+"),
    "llama": sequence({"type": "Prepend", "prepend": "▁"}, replace("▁", String=" ")),
    # Rules that swap, grow, shrink and delete, for keys that begin every kind of short cluster.
    "odd-rules": with_rules(
        {"a": "b", "b": "a", "e\u0301": "", "e\u0323": "12345", "\r": "xyz", "\x01": "", "s": "ßß"}
        | {"\u0600": "#", "©": "(c)", "क": "k", "\u1100": "g", "\u1161": "", "\u11a8": "K"}
        | {"가": "ga", "\u0301": "'", "\u200d": "", "\u0d4e": "R", "▁": " ", "\u094d": "v"}
    ),
    "clusters-only": with_rules({"a\u0301": "á", " \u0301": "´", "\r\n": "\n", "b": ""}),
}
# These can give a character the empty span at the start, which the library's later steps trip on.
LAST_ONLY = {
    "prepend-nothing": {"type": "Prepend", "prepend": ""},
    "replace-empty-matches": replace("-", Regex="a*"),
    "replace-empty-string": replace("-", String=""),
    "replace-line-start": replace(">>", Regex="^"),
}

TRICKY = [
    *"aabees  \t\n\r\0\x01\x1c\x7f\x85\xa0©ΣİẞǅéệÅﬁ…½㋿▁中\uf900가각\u1100\u1161\u11a8ㅏｶﾞ",
    *"\u0301\u0301\u0302\u0316\u0323\u0334\u0344\u0345\u0f71\u0f73\u0f77\u0958\u302e\u1dfb\u1df6",
    *"कಕ\u094d\u093c\u093e\u0cc6\u0cc2\u0cd5\u0ccb\u0ccdำ\u0600\u0d4e\u200c\u200d\ufe0f\ufffd",
    *"😀🇮🏽\U0001d165\U0001d160\U000110bd\U000e0001\U00011935\U00011930\U00016d67\U00016ea0",
    "\r\n",
]


def tricky_texts(count, seed=0, longest=8):
    random = Random(seed)
    for _ in range(count):
        # Few distinct characters, so that runs and repeats are common.
        alphabet = random.sample(TRICKY, random.randint(2, 8))
        yield "".join(random.choices(alphabet, k=random.randint(0, longest)))


def random_sequences(count, extra=()):
    random = Random(1)
    specs = [*SPECS.values(), *extra]
    return [sequence(*random.choices(specs, k=random.randint(2, 4))) for _ in range(count)]
