"""How a text's bytes relate to its characters."""

CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


def byte_owners(text: str) -> list[int]:
    """For each byte of the text, the index of its character."""
    return [index for index, character in enumerate(text) for _ in character.encode()]
