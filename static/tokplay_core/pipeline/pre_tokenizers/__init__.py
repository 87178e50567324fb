"""Pre-tokenizers, named as in `tokenizer.json`. Each is a short list of steps."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tokplay_core.export.components import Spec, build_component, field
from tokplay_core.pipeline.fields import read_character, read_pattern, read_prepend_scheme
from tokplay_core.pipeline.pre_tokenizers.splitters import BeforeMarks, ByPattern, ByScript
from tokplay_core.pipeline.pre_tokenizers.steps import MarkSpaces, Prefix, SpellBytes, Step
from tokplay_core.regex import Pattern, class_pattern, compile_pattern, literal_pattern
from tokplay_core.regex.tree import ANY, UNBOUNDED, Choice, Repeat
from tokplay_core.unicode.charset import CharSet
from tokplay_core.unicode.tables import table

GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"


class PreTokenizer(NamedTuple):
    name: str
    steps: list[Step]


def build_pre_tokenizers(spec: Spec | None) -> list[PreTokenizer]:
    """The pre-tokenizers in the order in which they run, with sequences flattened."""
    return [] if spec is None else build_component("pre-tokenizer", PRE_TOKENIZERS, spec)


def _words(word: Pattern) -> list[Step]:
    """Keep the matches, and drop what lies between them."""
    return [ByPattern(word, "Removed", invert=True)]


def _bert(spec: Spec) -> list[Step]:
    # One pass where the library makes two: on white space, then around punctuation.
    letters = ~(table("whitespace") | table("punctuation"))
    return _words(Pattern(Choice(Repeat(letters, 1, UNBOUNDED), ~table("whitespace"))))


def _llama_bert(spec: Spec) -> list[Step]:
    """BERT's words as llama.cpp finds them, each with a ▁ in front."""
    from tokplay_core.regex.llama_cpp import categories

    alone = categories("p") | (categories("s") & CharSet((0, 0x7F))) | table("bert_chinese")
    word = Choice(Repeat(~(alone | CharSet.of(" ")), 1, UNBOUNDED), alone)
    return [*_words(Pattern(word)), Prefix(" "), MarkSpaces("▁")]


def _fixed_length(spec: Spec) -> list[Step]:
    if (length := field(spec, "length", int, 5)) < 1:
        raise ValueError("the length must be at least 1")
    return _words(Pattern(Repeat(ANY, 1, min(length, 1 << 30))))


def _byte_level(spec: Spec) -> list[Step]:
    steps: list[Step] = [Prefix(" ")] if field(spec, "add_prefix_space", bool) else []
    if field(spec, "use_regex", bool, True):
        steps.append(ByPattern(compile_pattern(GPT2_PATTERN, "oniguruma"), "Isolated"))
    return [*steps, SpellBytes()]


def _char_delimiter_split(spec: Spec) -> list[Step]:
    return [ByPattern(literal_pattern(read_character(spec, "delimiter")), "Removed")]


def _digits(spec: Spec) -> list[Step]:
    runs = not field(spec, "individual_digits", bool)
    return [ByPattern(class_pattern(table("numeric"), runs=runs), "Isolated")]


def _metaspace(spec: Spec) -> list[Step]:
    marker = read_character(spec, "replacement")
    steps: list[Step] = [MarkSpaces(marker)]
    if (scheme := read_prepend_scheme(spec)) != "never":
        steps.append(Prefix(marker, only_first=scheme == "first"))
    if field(spec, "split", bool, True):
        steps.append(BeforeMarks({marker: ""}))
    return steps


def _punctuation(spec: Spec) -> list[Step]:
    behavior = field(spec, "behavior", str, "Isolated")
    return [ByPattern(class_pattern(table("punctuation")), behavior)]


def _split(spec: Spec) -> list[Step]:
    invert = field(spec, "invert", bool)
    return [ByPattern(read_pattern(spec), field(spec, "behavior", str), invert=invert)]


def _single(make_steps: Callable[[Spec], list[Step]]) -> Callable[[Spec], list[PreTokenizer]]:
    return lambda spec: [PreTokenizer(spec["type"], make_steps(spec))]


def _sequence(spec: Spec) -> list[PreTokenizer]:
    parts = field(spec, "pretokenizers", list)
    return [pre_tokenizer for part in parts for pre_tokenizer in build_pre_tokenizers(part)]


PRE_TOKENIZERS: dict[str, Callable[[Spec], list[PreTokenizer]]] = {
    "BertPreTokenizer": _single(_bert),
    "ByteLevel": _single(_byte_level),
    "CharDelimiterSplit": _single(_char_delimiter_split),
    "Digits": _single(_digits),
    "FixedLength": _single(_fixed_length),
    "LlamaBertPreTokenizer": _single(_llama_bert),
    "Metaspace": _single(_metaspace),
    "Punctuation": _single(_punctuation),
    "Sequence": _sequence,
    "Split": _single(_split),
    "UnicodeScripts": _single(lambda spec: [ByScript()]),
    "Whitespace": _single(lambda spec: _words(compile_pattern(r"\w+|[^\w\s]+", "fancy"))),
    "WhitespaceSplit": _single(lambda spec: _words(class_pattern(~table("whitespace"), runs=True))),
}
