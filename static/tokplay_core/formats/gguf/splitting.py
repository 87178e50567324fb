"""How llama.cpp splits text for BPE. A file holds only a name for that, in tokenizer.ggml.pre.

The patterns say what llama.cpp does, which is not always what the model's own patterns say: its
matcher knows the case of ASCII letters only, for one. Each pattern splits what the last one left.
"""

from __future__ import annotations

from typing import NamedTuple

from tokplay_core.pipeline.pre_tokenizers import GPT2_PATTERN


class Splitting(NamedTuple):
    patterns: tuple[str, ...]
    ignore_merges: bool = False
    add_bos: bool = False
    """What holds if the file does not say."""
    byte_level: bool = True
    note: str = ""


_CONTRACTION = r"(?:'[sStTmMdD]|'[rRvV][eE]|'[lL][lL])"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_DIGIT, _THREE_DIGITS = r"\p{N}", r"\p{N}{1,3}"

_UPPER, _LOWER = r"[\p{L}&&[^a-z]]", r"[\p{L}&&[^A-Z]]"
_CASED_WORD = rf"{_LEAD}(?:{_UPPER}*{_LOWER}+|{_UPPER}+{_LOWER}*)"
_MARKED_WORD = rf"{_LEAD}[\p{{L}}\p{{M}}]+"
_LETTERS = rf"{_LEAD}\p{{L}}+"

_KANA_OR_HAN = r"[\x{4E00}-\x{9FA5}\x{3040}-\x{30FF}]+"
_NOT_WESTERN = r"[\x{800}-\x{9FA5}\x{AC00}-\x{D7FF}&&\S]+"
_HAN = (
    r"[\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2A6DF}\x{2A700}-\x{2EBEF}"
    r"\x{2F800}-\x{2FA1F}]"
)
# DeepSeek's list holds the letters that have a case, but for these.
_CASED_LETTER = (
    r"[\p{Lu}\p{Ll}\p{Lt}&&[^\x{560}-\x{588}\x{10C7}-\x{10FF}\x{1C80}-\x{1C88}\x{2D00}-\x{2D2D}"
    r"\x{A790}-\x{A7FA}\x{AB30}-\x{AB68}\x{10570}-\x{105BC}\x{16E40}-\x{1DF2A}]]"
)
_BLOOM = r" ?[^(\s|.,!?…。，、।۔،)]+"
_MARKS_NOTE = (
    "Later builds of llama.cpp keep combining marks inside words with this pre-tokenizer, so they "
    "cut Hindi, Thai and other scripts that have such marks differently."
)


def _any_of(*choices: str) -> str:
    return "|".join(choices)


def _like_gpt4(word: str, digits: str) -> str:
    return _any_of(word, digits, rf"{_SIGNS}[\r\n]*", _SPACES)


def _like_gpt4o(word: str, digits: str) -> str:
    return _any_of(word, digits, rf"{_SIGNS}[\r\n/]*", _SPACES)


_LLAMA3 = _like_gpt4(_any_of(_CONTRACTION, _LETTERS), _THREE_DIGITS)
_QWEN2 = _like_gpt4(_any_of(_CONTRACTION, _LETTERS), _DIGIT)
_QWEN35 = _any_of(_CONTRACTION, _MARKED_WORD, _DIGIT, r" ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*", _SPACES)
_GPT4O = _like_gpt4o(f"{_CASED_WORD}{_CONTRACTION}?", _THREE_DIGITS)
_KIMI = _like_gpt4(rf"{_HAN}+|{_LEAD}[\p{{L}}&&[^{_HAN}]]+{_CONTRACTION}?", _THREE_DIGITS)
_DEEPSEEK3 = _any_of(
    r"[!-/:-@\[-`{-~][A-Za-z]+",
    r"[[^\r\n\p{L}\p{P}\p{S}]~]?[\p{L}\p{M}]+",  # llama.cpp does not count ~ as a symbol.
    r" ?[\p{P}\p{S}&&[^~]]+[\r\n]*",
    _SPACES,
)
_DEEPSEEK_LLM = (
    r"[\r\n]",
    rf"\s?{_CASED_LETTER}+",
    r"\s?[!-/:-~！-／：-～‘-‟、。]+",
    r"\s+\z",
    _NOT_WESTERN,
    r"\p{N}+",
)
_FALCON = (r"[\p{P}$+<=>^~|`]+", GPT2_PATTERN, "[0-9]{3}")
_DEFAULT = (r"[\p{P}$+<=>^~|]+", GPT2_PATTERN, r"\p{N}+", "[0-9]{3}")
_BAILING = _any_of(_CONTRACTION, _LETTERS, _DIGIT, rf"{_SIGNS}[\r\n]*", r"\s*[\r\n]|\s+(?!\S)|\s+")

_BY_NAMES = {
    "gpt-2 phi-2 mpt olmo jais trillion granite-docling exaone4 gigachat a.x-4.0 mellum "
    "modern-bert roberta-bpe jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code": (
        Splitting((GPT2_PATTERN,))
    ),
    "starcoder refact command-r smollm codeshell exaone minerva-7b": (
        Splitting((_DIGIT, GPT2_PATTERN))
    ),
    "llama-bpe llama3 llama-v3 falcon3 falcon-h1 pixtral midm-2.0 lfm2 jina-v5-nano": (
        Splitting((_LLAMA3,), ignore_merges=True, add_bos=True)
    ),
    "dbrx smaug-bpe glm4 chatglm-bpe": Splitting((_LLAMA3,)),
    "qwen2 deepseek-r1-qwen kormo f2llmv2 megrez stablelm2 hunyuan solar-open grok-2": (
        Splitting((_QWEN2,))
    ),
    "qwen35": Splitting((_QWEN35,)),
    "gpt-4o llama4 kanana2 minimax-m2": Splitting((_GPT4O,), note=_MARKS_NOTE),
    "tekken": Splitting(
        (_like_gpt4o(_CASED_WORD, _DIGIT),), ignore_merges=True, add_bos=True, note=_MARKS_NOTE
    ),
    "kimi-k2": Splitting((_KIMI,)),
    "deepseek-v3 hunyuan-dense joyai-llm": Splitting((_THREE_DIGITS, _KANA_OR_HAN, _DEEPSEEK3)),
    "deepseek-llm": Splitting(_DEEPSEEK_LLM),
    "deepseek-coder": Splitting((r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _NOT_WESTERN, _DIGIT)),
    "falcon": Splitting(_FALCON),
    "default": Splitting(_DEFAULT),
    "bloom poro-chat gpt3-finnish": Splitting((_BLOOM,)),
    "viking": Splitting((_BLOOM, _DIGIT)),
    "bailingmoe bailingmoe2 llada-moe": Splitting((_BAILING,)),
    "seed-coder": Splitting((_any_of(_CONTRACTION, _LETTERS, _DIGIT, _SIGNS, _SPACES),)),
    "gemma4 sarvam-moe": Splitting((r"\n+",), byte_level=False),
}
SPLITTINGS = {name: row for names, row in _BY_NAMES.items() for name in names.split()}
