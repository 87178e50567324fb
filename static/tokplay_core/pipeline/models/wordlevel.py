"""WordLevel: a word is an entry or it is unknown."""

from tokplay_core.pipeline.models.base import Model, Token


class WordLevel(Model):
    def tokenize(self, word: str) -> list[Token]:
        token_id = self.ids[word] if word in self.ids else self.require_unknown_id(word)
        return [Token(token_id, 0, len(word))]
