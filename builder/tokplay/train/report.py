"""How well a tokenizer cuts text that it has not seen."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import Encoding, Tokenizer

from tokplay.train.recipe import SPECIAL_TOKENS, UNKNOWN, WORD_START, Recipe
from tokplay_core.unicode.byte_alphabet import unspell
from tokplay_core.unicode.graphemes import is_boundary

_VIRAMA_CLASS = 9


@dataclass
class Report:
    words: int = 0
    tokens: int = 0
    unknown_tokens: int = 0
    byte_tokens: int = 0
    cuts_inside_syllables: int = 0

    def lines(self) -> list[str]:
        tokens = max(self.tokens, 1)
        rows = {
            "Tokens per word": f"{self.tokens / self.words:.2f}",
            "Unknown tokens": f"{self.unknown_tokens / tokens:.2%}",
            "Byte tokens": f"{self.byte_tokens / tokens:.2%}",
            "Cuts inside a syllable": f"{self.cuts_inside_syllables / tokens:.2%}",
        }
        return [f"  {label:<24}{figure:>7}" for label, figure in rows.items()]


def measure(tokenizer: Tokenizer, lines: Iterable[str], recipe: Recipe) -> Report:
    byte_tokens = set(recipe.byte_tokens)
    if recipe.is_byte_level:
        byte_tokens = set(filter(_holds_part_of_a_character, tokenizer.get_vocab()))
    unknown_id = SPECIAL_TOKENS.index(UNKNOWN)
    report = Report()
    for line in lines:
        encoding = tokenizer.encode(line)
        report.words += len(line.split())
        report.tokens += len(encoding)
        report.unknown_tokens += encoding.ids.count(unknown_id)
        report.byte_tokens += sum(token in byte_tokens for token in encoding.tokens)
        report.cuts_inside_syllables += _cuts_inside_syllables(line, encoding)
    return report


def _holds_part_of_a_character(token: str) -> bool:
    data = unspell(token) or b""
    return data.decode(errors="ignore").encode() != data


def _cuts_inside_syllables(line: str, encoding: Encoding) -> int:
    # A lone word mark can borrow the span of the letter after it, which is no cut in that letter.
    tokens = zip(encoding.tokens, encoding.offsets, strict=True)
    spans = [span for token, span in tokens if token != WORD_START]
    return sum(
        start < previous_end or _is_inside_syllable(line, start)
        for (_, previous_end), (start, _) in pairwise(spans)
    )


def _is_inside_syllable(line: str, index: int) -> bool:
    """Unicode's clusters end at the virama in some scripts, Kannada among them; syllables go on."""
    return not is_boundary(line, index) or (
        unicodedata.combining(line[index - 1]) == _VIRAMA_CLASS and line[index].isalpha()
    )
