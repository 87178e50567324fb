"""WordPiece: the longest entry at each place, or one unknown for the whole word."""

from tokplay_core.models.base import Model, Token
from tokplay_core.registry import Spec, field


class WordPiece(Model):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.max_word_length = field(spec, "max_input_chars_per_word", int)
        self._longest = max(map(len, filter(None, self.ids)), default=0)

    def matches(self, word: str) -> list[Token]:
        """The greedy matches, up to the first place where there is none."""
        id_of = self.ids.get
        tokens = []
        prefix = ""
        start = 0
        while start < len(word):
            candidate = prefix + word[start : start + self._longest]
            while (token_id := id_of(candidate)) is None and len(candidate) > len(prefix) + 1:
                candidate = candidate[:-1]
            if token_id is None or candidate == prefix:
                break
            end = start + len(candidate) - len(prefix)
            tokens.append((token_id, start, end))
            prefix, start = self.prefix, end
        return tokens

    def tokenize(self, word: str) -> list[Token]:
        if len(word) <= self.max_word_length:
            if (token_id := self.ids.get(word)) is not None:
                return [(token_id, 0, len(word))]
            tokens = self.matches(word)
            if tokens and tokens[-1][2] == len(word):
                return tokens
        return [(self.require_unknown_id(word), 0, len(word))]
