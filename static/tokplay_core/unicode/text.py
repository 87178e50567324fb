"""What the core accepts as text, and how its bytes relate to its characters."""

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TEXT_CHARACTERS


def accept_text(text: object) -> str:
    """Check a text, and read its surrogates as tiktoken does: pairs joined, lone ones as U+FFFD."""
    if not isinstance(text, str):
        raise TokplayError(f"The text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise TokplayError(
            f"The text has {len(text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. "
            "Split it into parts."
        )
    try:
        if not text.isascii():
            text.encode("utf-16")  # The quickest way to find a surrogate.
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def byte_owners(text: str) -> list[int]:
    """For each byte of the text, the index of its character."""
    return [index for index, character in enumerate(text) for _ in character.encode()]
