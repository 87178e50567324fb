"""The one family of errors that users see. A message names the cause and the fix."""


class TokplayError(Exception):
    """Something is wrong with the input, and the message says what to do about it."""


class UnsupportedError(TokplayError):
    """The tokenizer needs something that cannot be reproduced exactly."""


class UnspellableError(TokplayError):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.text = text

    def __str__(self) -> str:
        return (
            f"The vocabulary cannot spell {self.text[:40]!r} and has no unknown token to stand for "
            "it. Remove that text, or add the model's unknown token to the vocabulary."
        )


class SlowPatternError(TokplayError):
    def __str__(self) -> str:
        return (
            f"The pattern {self.args[0][:200]!r} backtracks too much on this text. Rewrite its "
            "nested repeats or look-aheads, or use a shorter text."
        )
