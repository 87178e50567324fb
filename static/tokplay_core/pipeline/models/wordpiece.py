"""WordPiece: the longest entry at each place, or one unknown for the whole word."""

from tokplay_core.export.components import Spec, field
from tokplay_core.pipeline.models.base import Model, Token


class WordPiece(Model):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.max_word_length = field(spec, "max_input_chars_per_word", int)

    def matches(self, word: str) -> list[Token]:
        """The greedy matches, up to the first place where there is none."""
        tokens: list[Token] = []
        start, end = 0, min(self.longest, len(word))
        while start < end:
            candidate = (self.prefix if start else "") + word[start:end]
            if candidate in self.ids:
                tokens.append(Token(self.ids[candidate], start, end))
                start, end = end, min(end + self.longest, len(word))
            else:
                end -= 1
        return tokens

    def tokenize(self, word: str) -> list[Token]:
        if len(word) <= self.max_word_length:
            tokens = self.matches(word)
            if tokens and tokens[-1].end == len(word):
                return tokens
        return [Token(self.require_unknown_id(word), 0, len(word))]
