"""Every component that the library serializes, and the places where it surprises."""

import json
from random import Random

import pytest
import tokenizers
from tokenizers import AddedToken, Tokenizer, decoders, models, normalizers, pre_tokenizers

from tests.support.codecs import public
from tests.support.pipelines import assert_same, assert_same_decoding, both, core_of
from tests.support.vocabularies import tokenizer_json
from tokplay_core.decoding.decoders import DECODERS
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.pipeline.models import MODELS
from tokplay_core.pipeline.pre_tokenizers import PRE_TOKENIZERS
from tokplay_core.pipeline.processors import POST_PROCESSORS

BYTES = [f"<0x{byte:02X}>" for byte in range(256)]


def numbered(*tokens):
    return {token: number for number, token in enumerate(tokens)}


def letters(*extra, **stages):
    """One token for each character, so that the other stages show."""
    tokenizer = Tokenizer(models.BPE(numbered("?", *"abcxyzq -▁!", *extra), [], unk_token="?"))
    for stage, component in stages.items():
        setattr(tokenizer, stage, component)
    return tokenizer


@pytest.mark.parametrize(
    ("base", "registry"),
    [
        (tokenizers.pre_tokenizers.PreTokenizer, PRE_TOKENIZERS),
        (tokenizers.models.Model, MODELS),
        (tokenizers.processors.PostProcessor, POST_PROCESSORS),
        (tokenizers.decoders.Decoder, DECODERS),
    ],
)
def test_no_component_of_the_installed_library_is_missing(base, registry):
    names = {component.__name__ for component in base.__subclasses__()}
    assert len(names) >= 4
    assert names <= set(registry)


@pytest.mark.parametrize(
    "stage", ["normalizer", "pre_tokenizer", "model", "post_processor", "decoder"]
)
def test_an_unknown_component_is_refused_by_name(stage):
    document = json.loads(letters().to_str()) | {stage: {"type": "Teleport"}}
    with pytest.raises(UnsupportedError, match="Teleport"):
        core_of(json.dumps(document))


@pytest.mark.parametrize(
    ("model", "texts"),
    [
        (
            models.BPE(numbered("a", "b", "ab", "aba"), [("ab", "a"), ("a", "b")]),
            ["abab" * 40, "abab"],
        ),
        (models.BPE(numbered(*"abc", "ab", "bc"), [("a", "b"), ("b", "c"), ("a", "b")]), ["abc"]),
        (models.BPE(numbered("!", "?"), []), ["!\x04?", "!ಕ?!"]),
        (models.BPE(numbered("?", "a"), [], unk_token="?", fuse_unk=True), ["axya", "xy"]),
        (models.BPE(numbered("?", "<0x62>"), [], unk_token="?", byte_fallback=True), ["xb", "xbx"]),
        (models.BPE(numbered("a", "b", "ab"), [], ignore_merges=True), ["ab", "aba"]),
        (models.Unigram([("?", 0.0), ("a", -1.0), ("aa", -1.0)], 0, False), ["aaa", "axya"]),
        (models.Unigram([("?", 0.0), ("xa", -30.0), ("a", -1.0)], 0, False), ["xa", "xxa"]),
        (models.Unigram([(t, -1.0) for t in ["?", *BYTES[:200]]], 0, True), ["xé", "xಕ"]),
        (models.WordPiece(numbered("[UNK]", "é", "##é")), ["é" * 100, "é" * 101, "éé🙂"]),
    ],
)
def test_models(model, texts, engine):
    reference, core = both(Tokenizer(model))
    for text in texts:
        assert_same(reference, core, text)


@pytest.mark.parametrize(
    ("added", "text"),
    [
        ([AddedToken("b", normalized=False), AddedToken("abc", normalized=True)], "ABC abc"),
        ([AddedToken("ZQ", normalized=True)], "a zq ZQ"),
        ([AddedToken("a"), AddedToken("ab", single_word=True)], "abc ab a"),
        ([AddedToken("x", lstrip=True, rstrip=True)], "a \t x  b x x"),
        ([AddedToken("abc", rstrip=True), AddedToken(" x")], "abc  x"),
        ([AddedToken("x", single_word=True)], "x\u200d x² ಕ್x"),
    ],
)
def test_added_tokens(added, text):
    tokenizer = letters(normalizer=normalizers.Lowercase())
    tokenizer.add_tokens(added)
    assert_same(*both(tokenizer), text)


def test_the_id_in_the_file_is_not_trusted():
    tokenizer = letters()
    tokenizer.add_tokens(["<new>"])
    document = json.loads(tokenizer.to_str())
    document["added_tokens"][0]["id"] = 60000
    assert_same(*both(document), "a<new>")


@pytest.mark.parametrize("scheme", ["always", "first", "never"])
def test_metaspace(scheme):
    tokenizer = letters(
        "▁▁a▁b",
        "▁c",
        normalizer=normalizers.Strip(),
        pre_tokenizer=pre_tokenizers.Metaspace(prepend_scheme=scheme),
        decoder=decoders.Metaspace(prepend_scheme=scheme),
    )
    tokenizer.add_special_tokens(["<s>"])
    reference, core = both(tokenizer)
    for text in ["a b", " a", "▁a", "<s>a", "a<s>b"]:
        assert_same(reference, core, text)
    assert_same_decoding(reference, core, [reference.token_to_id(t) for t in ("▁▁a▁b", "▁c")])


@pytest.mark.parametrize("behavior", ["merged_with_previous", "merged_with_next", "contiguous"])
def test_split_behaviors(behavior):
    tokenizer = Tokenizer(models.WordLevel(numbered("?", "-", "a-", "-a", "--"), "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split("-", behavior)
    assert_same(*both(tokenizer), "-a--b-")


@pytest.mark.parametrize("add_prefix_space", [True, False])
def test_trimmed_offsets(add_prefix_space):
    document = json.loads(tokenizer_json("roberta").read_text("utf-8"))
    for stage in ("pre_tokenizer", "post_processor"):
        document[stage]["add_prefix_space"] = add_prefix_space
    reference, core = both(document)
    for text in [" a  b", "a <mask> b", "a</s>b", "  ", "\u3000a"]:
        assert_same(reference, core, text)


@pytest.mark.parametrize(
    ("decoder", "tokens"),
    [
        (decoders.ByteFallback(), ["<0xE0>", "<0xB2>", "<0x95>", "<0xE0>", "<0xB2>"]),
        (decoders.ByteLevel(), ["à²", "ķà²"]),
        (decoders.ByteLevel(), ["é!", "a b", "Ġc"]),
        (decoders.WordPiece(), ["##don", "'", "t", "do not", "."]),
        (decoders.CTC(), ["a", "a", "<pad>", "a", "|", "b"]),
    ],
)
def test_decoders(decoder, tokens):
    tokenizer = Tokenizer(models.WordLevel(numbered(*dict.fromkeys(tokens))))
    tokenizer.decoder = decoder
    reference, core = both(tokenizer)
    assert_same_decoding(reference, core, [*map(reference.token_to_id, tokens), 999])


def test_surrogates_are_read_as_tiktoken_reads_them():
    reference, core = both(letters("🙂", "\ufffd"))
    assert public(core).encode("a\ud83d\ude42\ud83d")["ids"] == reference.encode("a🙂\ufffd").ids


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda core: public(core).encode(5), "must be a string"),
        (lambda core: public(core).encode("a" * 10_000_001), "limit is 10,000,000"),
        (
            lambda core: public(core).encode(["a" * 6_000_000] * 2, is_split_into_words=True),
            "limit is 10,",
        ),
        (lambda core: public(core).encode(["a", "b"]), "set is_split_into_words"),
        (
            lambda core: public(core).encode(["a"], text_pair="b", is_split_into_words=True),
            "list of words",
        ),
        (lambda core: public(core).encode("a", special_tokens="maybe"), "maybe"),
        (lambda core: public(core).encode("a", special_tokens={"<x>": "split"}), "<x>"),
        (lambda core: core.decode(["1"]), "whole numbers"),
        (lambda core: core.decode([-100]), "-100"),
        (lambda core: core.decode([1], errors="loose"), "loose"),
        (lambda core: public(core).batch("one text"), "list of texts"),
        (lambda core: public(core).batch(["a"], padding_side="up"), "up"),
        (lambda core: public(core).batch(["a"], max_length=-1), "-1"),
        (lambda core: public(core).batch(["a", "ab"]), "neither a pad token nor an end token"),
        (lambda core: public(core).chat([{"role": "user", "content": "a"}]), "no chat template"),
        (lambda core: public(core).from_parts([]), "qwen-vl"),
    ],
)
def test_wrong_arguments_are_named(call, message):
    with pytest.raises(TokplayError, match=message):
        call(both(letters())[1])


def test_long_words(engine):
    for seed in range(60):
        random = Random(seed)
        tokens, merges = [*"abc"], []
        for _ in range(random.randint(1, 25)):
            merges.append((random.choice(tokens), random.choice(tokens)))
            tokens.append("".join(merges[-1]))
        if seed % 2:
            random.shuffle(merges)
        reference, core = both(Tokenizer(models.BPE(numbered(*dict.fromkeys(tokens)), merges)))
        for parts in (tokens, [*tokens, "?"], ["a"]):
            assert_same(reference, core, "".join(random.choices(parts, k=300))[:900])


@pytest.mark.parametrize("text", ["a-b", "-a-b", "--a--b-", "-"])
def test_offsets_when_a_later_step_drops_the_prepended_character(text):
    steps = [pre_tokenizers.Metaspace(split=False), *map(pre_tokenizers.CharDelimiterSplit, "-▁")]
    assert_same(*both(letters(pre_tokenizer=pre_tokenizers.Sequence(steps))), text)
