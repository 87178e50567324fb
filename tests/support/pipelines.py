"""Small random tokenizers, built with the library, and a check that the core equals them."""

import json
from random import Random

from tokenizers import (
    AddedToken,
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
)

from tests.support.codecs import public
from tokplay.references.tokenizer_json import columns_of
from tokplay_core.codec import Codec
from tokplay_core.export.packing import dump_export, load_export
from tokplay_core.formats.tokenizer_json import read_tokenizer_json

LETTERS = [*"aaabbcA12  -.,'é▁ಕ್中あ🙂\n\t", "e\u0301", "\u00a0", "ﬁ", "½"]
ADDED = ["<s>", "</s>", "<m>", "ab", "A b", "é!", "  ", "\n", "c", "<s>a", "▁▁", "b."]
BEHAVIORS = ["removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous"]
PATTERNS = [r"\s+", r"\w+", r"a*", r"\d{1,2}", r" ?\p{L}+|\s+(?!\S)|.", r"[^\s.]+", r"b(?=a)"]
SCHEMES = ["always", "first", "never"]


def core_of(text):
    """Through the export, as a site has it."""
    return Codec(load_export(dump_export(read_tokenizer_json(text, "tokenizer.json"))))


def both(tokenizer):
    """The library's and the core's reading of one file, given as a tokenizer or its JSON."""
    text = tokenizer.to_str() if isinstance(tokenizer, Tokenizer) else json.dumps(tokenizer)
    return Tokenizer.from_str(text), core_of(text)


def assert_same(reference, core, text, **options):
    for add in (True, False):
        expected = reference.encode(text, add_special_tokens=add)
        assert public(core).encode(text, add_special_tokens=add, **options) == {
            "ids": expected.ids,
            "tokens": expected.tokens,
            "offsets": expected.offsets,
        }, text
    assert_same_decoding(reference, core, reference.encode(text).ids)


def assert_same_details(reference, core, text, pair=None, **options):
    is_split = isinstance(text, list)
    for add in (True, False):
        expected = outcome(lambda add=add: columns_of(reference.encode(text, pair, is_split, add)))
        if expected is not None:
            options |= {"is_split_into_words": is_split, "add_special_tokens": add}
            assert public(core).encode(text, text_pair=pair, details=True, **options) == expected, (
                text
            )


def assert_same_decoding(reference, core, ids):
    for skip in (True, False):
        expected = outcome(lambda skip=skip: reference.decode(ids, skip_special_tokens=skip))
        if expected is not None:
            assert core.decode(ids, skip_special_tokens=skip) == expected, ids


def outcome(call):
    """What the library gives, or None where it raises or panics and so has no right answer."""
    try:
        return call()
    except BaseException as error:
        if type(error).__name__ not in ("Exception", "PanicException"):
            raise
        return None


def random_text(random, longest=14):
    alphabet = random.sample(LETTERS, 6) + random.sample(ADDED, 2) + ["a", " "]
    return "".join(random.choices(alphabet, k=random.randint(0, longest)))


def random_tokenizer(seed):
    random = Random(seed)
    normalizer = _sequence(random, _normalizer, normalizers.Sequence)
    pre_tokenizer = _sequence(random, _pre_tokenizer, pre_tokenizers.Sequence)
    words = []
    for _ in range(25):
        text = random_text(random)
        text = normalizer.normalize_str(text) if normalizer else text
        words += [w for w, _ in pre_tokenizer.pre_tokenize_str(text)] if pre_tokenizer else [text]
    words = [word for word in words if word] or ["a"]
    make_model = random.choice([_bpe, _bpe, _bpe, _unigram, _wordpiece, _wordlevel])
    tokenizer = Tokenizer(make_model(random, words))
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = pre_tokenizer
    tokenizer.post_processor = _sequence(random, _post_processor, processors.Sequence, most=2)
    tokenizer.decoder = _sequence(random, _decoder, decoders.Sequence)
    forms = {""}
    for content in random.sample(ADDED, random.randint(0, 4)):
        flags = ["single_word", "lstrip", "rstrip", "normalized", "special"]
        token = AddedToken(content, **{flag: random.random() < 0.35 for flag in flags})
        form = normalizer.normalize_str(content) if normalizer and token.normalized else content
        # Which of two tokens of one form wins is left to a hash table's order.
        if form not in forms:
            forms.add(form)
            tokenizer.add_tokens([token])
    return tokenizer


def _sequence(random, make, sequence, most=3):
    parts = [make(random) for _ in range(random.choice([0, 1, 1, 2, most]))]
    return None if not parts else parts[0] if len(parts) == 1 else sequence(parts)


def _flag(random):
    return random.random() < 0.5


def _normalizer(random):
    return random.choice(
        [
            normalizers.NFC(),
            normalizers.NFKC(),
            normalizers.NFD(),
            normalizers.Lowercase(),
            normalizers.StripAccents(),
            normalizers.BertNormalizer(),
            normalizers.Nmt(),
            normalizers.ByteLevel(),
            normalizers.Strip(_flag(random), _flag(random)),
            normalizers.Prepend("▁"),
            normalizers.Replace(" ", "▁"),
            normalizers.Replace(Regex(" {2,}"), " "),
            normalizers.Replace("ab", random.choice(["", "x y"])),
        ]
    )


def _pre_tokenizer(random):
    pattern = random.choice([*map(Regex, PATTERNS), " ", "-", "ab"])
    return random.choice(
        [
            pre_tokenizers.BertPreTokenizer(),
            pre_tokenizers.ByteLevel(add_prefix_space=_flag(random), use_regex=_flag(random)),
            pre_tokenizers.CharDelimiterSplit(random.choice("- a")),
            pre_tokenizers.Digits(_flag(random)),
            pre_tokenizers.FixedLength(random.randint(1, 5)),
            pre_tokenizers.Metaspace("▁", random.choice(SCHEMES), _flag(random)),
            pre_tokenizers.Metaspace(random.choice("▁ -"), random.choice(SCHEMES), _flag(random)),
            pre_tokenizers.Punctuation(random.choice(BEHAVIORS)),
            pre_tokenizers.Split(pattern, random.choice(BEHAVIORS), _flag(random)),
            pre_tokenizers.Split(pattern, random.choice(BEHAVIORS), _flag(random)),
            pre_tokenizers.UnicodeScripts(),
            pre_tokenizers.Whitespace(),
            pre_tokenizers.WhitespaceSplit(),
        ]
    )


def _post_processor(random):
    single = random.choice(["$A", "<s> $A", "$A </s>", "<s> $A </s>", "$A </s>:1 $A:2", "<s>"])
    pair = random.choice(["$B </s> $A", "<s> $A </s> $B:1 </s>:1", "$A:1 $B:0"])
    specials = [("<s>", 0), {"id": "</s>", "ids": [1, 0], "tokens": ["</s>", "x"]}]
    return random.choice(
        [
            processors.BertProcessing(("</s>", 1), ("<s>", 0)),
            processors.RobertaProcessing(("</s>", 1), ("<s>", 0), _flag(random), _flag(random)),
            processors.ByteLevel(add_prefix_space=_flag(random), trim_offsets=_flag(random)),
            processors.TemplateProcessing(single, pair, specials),
        ]
    )


def _decoder(random):
    return random.choice(
        [
            decoders.BPEDecoder("</w>"),
            decoders.ByteFallback(),
            decoders.ByteLevel(),
            decoders.CTC("b", "-", _flag(random)),
            decoders.Fuse(),
            decoders.Metaspace("▁", random.choice(SCHEMES)),
            decoders.Replace(random.choice(["▁", Regex("a*")]), " "),
            decoders.Strip(random.choice(" a"), random.randint(0, 2), random.randint(0, 1)),
            decoders.WordPiece("##", _flag(random)),
        ]
    )


def _number(tokens):
    return {token: number for number, token in enumerate(dict.fromkeys(tokens))}


def _byte_tokens(random):
    share = random.choice([0, 0.9, 1])
    return [f"<0x{byte:02X}>" for byte in range(256) if random.random() < share]


def _substrings(random, words, count):
    for word in random.choices(words, k=count):
        start = random.randrange(len(word))
        yield word[start : start + random.choice([1, 1, 2, 3, 4])]


def _bpe(random, words):
    prefix, suffix = random.choice([("", "")] * 5 + [("##", ""), ("", "</w>"), ("##", "</w>")])
    spelt = [[(prefix if at else "") + c for at, c in enumerate(word)] for word in words]
    for symbols in spelt:
        symbols[-1] += suffix
    share = random.choice([0.8, 1])
    alphabet = dict.fromkeys(symbol for symbols in spelt for symbol in symbols)
    tokens = ["<unk>", *(symbol for symbol in alphabet if random.random() < share)]
    merges = []
    for symbols in random.choices(spelt, k=60):
        at = random.randrange(len(symbols))
        pair = symbols[at : at + 2]
        if len(pair) == 2 and all(symbol in tokens for symbol in pair):
            merges.append(tuple(pair))
            symbols[at : at + 2] = [pair[0] + pair[1][len(prefix) :]]
            tokens.append(symbols[at])
    if _flag(random):
        random.shuffle(merges)
    optional = {
        "unk_token": random.choice(["<unk>", "<unk>", None]),
        "continuing_subword_prefix": prefix,
        "end_of_word_suffix": suffix,
    }
    return models.BPE(
        _number(tokens + _byte_tokens(random) + words[:3]),
        merges,
        fuse_unk=_flag(random),
        byte_fallback=_flag(random),
        ignore_merges=random.random() < 0.25,
        **{name: value for name, value in optional.items() if value},
    )


def _unigram(random, words):
    pieces = ["<unk>", *_substrings(random, words, 50), *_byte_tokens(random)]
    # Few distinct scores, so that ties are common.
    entries = [(piece, -random.choice([1.0, 2.0, 3.0, 0.1, 0.2, 0.3])) for piece in pieces]
    return models.Unigram(entries, random.choice([0, 0, 0, 1, None]), _flag(random))


def _wordpiece(random, words):
    prefix = random.choice(["##", "##", "", "▁"])
    pieces = list(_substrings(random, words, 60))
    return models.WordPiece(
        _number(["[UNK]", *pieces, *(prefix + piece for piece in pieces)]),
        unk_token="[UNK]",
        continuing_subword_prefix=prefix,
        max_input_chars_per_word=random.choice([4, 100]),
    )


def _wordlevel(random, words):
    return models.WordLevel(_number(["[UNK]", *words]), random.choice(["[UNK]"] * 5 + ["absent"]))
