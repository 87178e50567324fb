"""How well a tokenizer suits a text, measured one way for every tab and command."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypedDict

from tokplay_core.codec import Codec
from tokplay_core.encoding import Encoding
from tokplay_core.quality.lost import encode_as_text, encode_each_as_text, lost_characters
from tokplay_core.quality.screening import lost_and_visible
from tokplay_core.quality.syllables import cuts_inside_syllables
from tokplay_core.unicode.text import accept_text

NOTABLE_LOSS = 0.01
"""Less is a stray character or two, which does not bend a count. js/ui/lost-text.js agrees."""
_STRETCH = 100_000
"""A long text is split so many characters at a time, which bounds memory."""
_TEXTS_AT_ONCE = 500


class Figures(TypedDict):
    """A ratio or share with nothing to divide by is 0."""

    tokens_per_word: float
    characters_per_token: float
    unknown_share: float
    byte_share: float
    lost_share: float
    syllable_cut_share: float
    vocabulary_used: int
    vocabulary_share: float


class Quality:
    """Sums over any number of texts. It holds no tokenizer, so it can come from another process."""

    def __init__(self) -> None:
        self.ids: Counter[int] = Counter()
        self.characters = 0
        self.visible_characters = 0
        """Those that are not white space."""
        self.lost_characters = 0
        self.words = 0
        self.syllable_cuts = 0

    @property
    def tokens(self) -> int:
        return self.ids.total()

    def add_each(self, tokenizer: Codec, texts: Iterable[str]) -> None:
        accepted = map(accept_text, texts)
        while some := list(islice(accepted, _TEXTS_AT_ONCE)):
            self.add_losses(tokenizer, some)
            for text, encoding in zip(some, encode_each_as_text(tokenizer, some), strict=True):
                self._add_tokens(tokenizer, text, encoding)

    def add_losses(self, tokenizer: Codec, texts: Sequence[str]) -> None:
        """Only what `lost_share` needs, which is soon found."""
        lost, visible = lost_and_visible(tokenizer, texts)
        self.lost_characters += lost
        self.visible_characters += visible

    def add(self, tokenizer: Codec, text: str) -> Encoding:
        """Measure one more text, and give the tokens that were measured."""
        text = accept_text(text)
        encoding = encode_as_text(tokenizer, text)
        self.visible_characters += _count_visible(text)
        self.lost_characters += sum(lost_characters(tokenizer, text, encoding))
        self._add_tokens(tokenizer, text, encoding)
        return encoding

    def _add_tokens(self, tokenizer: Codec, text: str, encoding: Encoding) -> None:
        self.ids.update(encoding.ids)
        self.characters += len(text)
        self.words += _count_words(text)
        self.syllable_cuts += cuts_inside_syllables(tokenizer.vocabulary, text, encoding)

    def merge(self, other: Quality) -> None:
        self.ids.update(other.ids)
        self.characters += other.characters
        self.visible_characters += other.visible_characters
        self.lost_characters += other.lost_characters
        self.words += other.words
        self.syllable_cuts += other.syllable_cuts

    def figures(self, tokenizer: Codec) -> Figures:
        vocabulary, tokens = tokenizer.vocabulary, self.tokens
        kinds: Counter[str] = Counter()
        for token_id, times in self.ids.items():
            kinds[vocabulary.kind(token_id)] += times
        return {
            "tokens_per_word": ratio(tokens, self.words),
            "characters_per_token": ratio(self.characters, tokens),
            "unknown_share": ratio(kinds["unknown"], tokens),
            "byte_share": ratio(kinds["byte"], tokens),
            "lost_share": ratio(self.lost_characters, self.visible_characters),
            "syllable_cut_share": ratio(self.syllable_cuts, tokens),
            "vocabulary_used": len(self.ids),
            "vocabulary_share": ratio(len(self.ids), vocabulary.base_size + vocabulary.added_size),
        }


def measure(tokenizer: Codec, texts: Iterable[str]) -> Quality:
    quality = Quality()
    quality.add_each(tokenizer, texts)
    return quality


def lost_share(tokenizer: Codec, text: str, encoding: Encoding) -> float:
    """That one figure of one text, at a part of the cost of them all."""
    return ratio(sum(lost_characters(tokenizer, text, encoding)), _count_visible(text))


def _count_words(text: str) -> int:
    """Those between white space."""
    words = 0
    for start in range(0, len(text), _STRETCH):
        runs_on = start > 0 and not (text[start - 1].isspace() or text[start].isspace())
        words += len(text[start : start + _STRETCH].split()) - runs_on
    return words


def _count_visible(text: str) -> int:
    starts = range(0, len(text), _STRETCH)
    return sum(len("".join(text[start : start + _STRETCH].split())) for start in starts)


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def describe(figures: Figures) -> dict[str, str]:
    """The figures as people read them, by label."""
    return {
        "Tokens per word": f"{figures['tokens_per_word']:,.2f}",
        "Characters per token": f"{figures['characters_per_token']:,.2f}",
        "Unknown tokens": percent(figures["unknown_share"]),
        "Byte tokens": percent(figures["byte_share"]),
        "Lost text": percent(figures["lost_share"]),
        "Cuts inside a syllable": percent(figures["syllable_cut_share"]),
        "Vocabulary used": percent(figures["vocabulary_share"]),
    }


def percent(share: float) -> str:
    """Only nothing at all is written as 0.00%."""
    return "<0.01%" if 0 < share < 0.0001 else f"{share:.2%}"
