"""The one family of errors that users see. A message names the cause and the fix."""


class TokplayError(Exception):
    """Something is wrong with the input, and the message says what to do about it."""


class UnsupportedError(TokplayError):
    """The tokenizer needs something that cannot be reproduced exactly."""
