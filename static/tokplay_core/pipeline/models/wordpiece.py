"""WordPiece: the longest entry at each place, or one unknown for the whole word."""

from tokplay_core.formats.registry import Spec, field
from tokplay_core.pipeline.models.base import Model, Token, longest_entries


class WordPiece(Model):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.max_word_length = field(spec, "max_input_chars_per_word", int)
        entries = list(filter(None, self.ids))
        cut = len(self.prefix)
        later = [entry[cut:] for entry in entries if entry.startswith(self.prefix)]
        self._longest_first, self._longest_later = longest_entries(entries), longest_entries(later)

    def matches(self, word: str) -> list[Token]:
        """The greedy matches, up to the first place where there is none."""
        ids = self.ids
        tokens: list[Token] = []
        prefix, longest = "", self._longest_first
        start, size = 0, len(word)
        while start < size:
            end = start + longest.get(word[start : start + 2], 1)
            if end > size:
                end = size
            while (candidate := prefix + word[start:end]) not in ids:
                end -= 1
                if end == start:
                    return tokens
            tokens.append((ids[candidate], start, end))
            prefix, longest, start = self.prefix, self._longest_later, end
        return tokens

    def tile(self, word: str) -> list[int] | None:
        entry = self.ids.get(word)
        return [entry] if entry is not None and len(word) <= self.max_word_length else None

    def tokenize(self, word: str) -> list[Token]:
        if len(word) <= self.max_word_length:
            tokens = self.matches(word)
            if tokens and tokens[-1][2] == len(word):
                return tokens
        return [(self.require_unknown_id(word), 0, len(word))]
