"""What the two reference engines find, and the patterns that real tokenizers give them."""

import tiktoken
from tokenizers import Regex, decoders

from tokplay_core.regex import compile_pattern

DIALECTS = ("oniguruma", "fancy")
MARK = "\U0010fffd"

_SUFFIXES = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_UPPER, _LOWER = r"\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}", r"\p{Ll}\p{Lm}\p{Lo}\p{M}"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def _cased_words(suffix, without=""):
    upper, lower = f"[{_UPPER}{without}]", f"[{_LOWER}{without}]"
    return f"{_LEAD}{upper}*{lower}+{suffix}|{_LEAD}{upper}+{lower}*{suffix}"


# These cover any text, with no gaps.
WORD_PATTERNS = {
    "gpt2": r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "r50k": r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s",
    "cl100k": r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
    "o200k": _cased_words(_SUFFIXES + "?") + r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|" + _SPACES,
    "llama3": _SUFFIXES + "|" + _LEAD + r"\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|" + _SPACES,
    "qwen2": _SUFFIXES + "|" + _LEAD + r"\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|" + _SPACES,
    "tekken": _cased_words("") + r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|" + _SPACES,
    "kimi": r"[\p{Han}]+|"
    + _cased_words(_SUFFIXES + "?", r"&&[^\p{Han}]")
    + r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|"
    + _SPACES,
}
REAL_PATTERNS = {
    **WORD_PATTERNS,
    "deepseek-v3": r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"""
    r"|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|" + _SPACES,
    "deepseek-digits": r"\p{N}{1,3}",
    "deepseek-cjk": "[一-龥぀-ゟ゠-ヿ]+",
    "deepseek-punctuation": r"\s?[!-/:-~！-／：-～‘-‟　-。]+",
    "deepseek-trailing": r"\s+$",
    "bloom": r" ?[^(\s|[.,!?…。，、।۔،])]+",
    "clip": r"<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]"
    r"|[^\s\p{L}\p{N}]+",
    "falcon": "[0-9][0-9][0-9]",
    "digit-groups": r"\d{1,3}(?=(?:\d{3})*\b)",
    "spaces": " {2,}",
    "whitespace": r"\w+|[^\w\s]+",
}


class Rejected(Exception):
    """The reference engine does not accept the pattern."""


class NoAnswer(Exception):
    """tiktoken panics on an empty match, and on too much backtracking."""


def reference(dialect, source, text):
    """All that the library shows of the matches: the gaps between them, or their strings."""
    if dialect == "oniguruma":
        try:
            replace = decoders.Replace(Regex(source), MARK)
        except Exception as error:
            raise Rejected(error) from error
        return replace.decode([text]).split(MARK)
    # tiktoken gives one token for a match that is in its ranks, so put every substring there.
    ends = range(len(text) + 1)
    pieces = list({text[start:end] for end in ends for start in range(end)} | {"a"})
    ranks = {piece.encode(): rank for rank, piece in enumerate(pieces)}
    try:
        encoding = tiktoken.Encoding("", pat_str=source, mergeable_ranks=ranks, special_tokens={})
    except ValueError as error:
        raise Rejected(error) from error
    try:
        return [pieces[rank] for rank in encoding.encode_ordinary(text)]
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise NoAnswer from error


def assert_agrees(dialect, source, text):
    pattern = compile_pattern(source, dialect)
    parts, spans = pattern.split(text), pattern.spans(text)
    assert "".join(parts) == text
    assert parts[1::2] == [text[start:end] for start, end in spans]
    assert [len("".join(parts[:at])) for at in range(1, len(parts), 2)] == [s for s, _ in spans]
    if dialect == "fancy" and "" in parts[1::2]:
        return
    ours = parts[::2] if dialect == "oniguruma" else parts[1::2]
    assert ours == reference(dialect, source, text), (dialect, source, text)
