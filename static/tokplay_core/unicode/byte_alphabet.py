"""GPT-2's alphabet, in which every byte is one visible character."""

from codecs import charmap_build, charmap_decode, charmap_encode


def _alphabet() -> str:
    stand_ins = iter(range(0x100, 0x200))
    return "".join(
        chr(byte if 0x21 <= byte <= 0x7E or (byte >= 0xA1 and byte != 0xAD) else next(stand_ins))
        for byte in range(256)
    )


ALPHABET = _alphabet()
_BYTES = charmap_build(ALPHABET)


def spell(data: bytes) -> str:
    return charmap_decode(data, "strict", ALPHABET)[0]


def unspell(token: str) -> bytes | None:
    """The bytes that a token spells, or None if it has a character outside the alphabet."""
    try:
        return charmap_encode(token, "strict", _BYTES)[0]
    except UnicodeEncodeError:
        return None
