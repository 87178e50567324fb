"""Where a virama joins two consonants. Unicode's clusters end there in Kannada, among others."""

from unicodedata import combining

_VIRAMA_CLASS = 9
# Tamil's pulli, Sinhala's al-lakuna and Burmese asat close a syllable, and form no conjunct.
_CLOSING_VIRAMAS = "\u0bcd\u0dca\u103a"


def is_joining_virama(character: str) -> bool:
    return combining(character) == _VIRAMA_CLASS and character not in _CLOSING_VIRAMAS


def forms_conjunct(before: str, after: str) -> bool:
    return is_joining_virama(before) and after.isalpha()
