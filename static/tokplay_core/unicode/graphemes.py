"""Extended grapheme cluster boundaries (UAX #29), which Python does not offer."""

from functools import lru_cache

from tokplay_core.unicode.tables import table

_ZWJ = "\u200d"
_HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)


def is_boundary(text: str, index: int) -> bool:
    """Whether a cluster starts or ends at `index`.

    Flags are not paired up: Precompiled, which treats all long clusters alike, cannot tell.
    """
    if not 0 < index < len(text):
        return True
    verdict = _pair_breaks(text[index - 1], text[index])
    if verdict is not None:
        return verdict
    if text[index] in table("pictograph"):
        return not _continues_emoji(text, index - 1)
    return not _continues_conjunct(text, index)


@lru_cache(maxsize=8192)
def _pair_breaks(before: str, after: str) -> bool | None:
    """None when it depends on what comes earlier."""
    if before in table("grapheme_control") or after in table("grapheme_control"):
        return before + after != "\r\n"
    if after in table("grapheme_joiner") or before in table("grapheme_prefix"):
        return False
    if after in table("conjunct_consonant") or (before == _ZWJ and after in table("pictograph")):
        return None
    return not _continues_syllable(before, after)


def always_starts_cluster(character: str) -> bool:
    """Whether only a prefix character, or CR before LF, can hold on to this one."""
    joining = ("grapheme_joiner", "pictograph", "conjunct_consonant", "before_jamo_t")
    return not any(character in table(name) for name in (*joining, "before_jamo_l"))


def _skip_back(text: str, index: int, name: str) -> int:
    skipped = table(name)
    while index and text[index - 1] in skipped:
        index -= 1
    return index


def _continues_emoji(text: str, index: int) -> bool:
    start = _skip_back(text, index, "pictograph_extender")
    return start > 0 and text[start - 1] in table("pictograph")


def _continues_conjunct(text: str, index: int) -> bool:
    start = _skip_back(text, index, "conjunct_extender")
    return (
        start > 0
        and text[start - 1] in table("conjunct_consonant")
        and any(mark in table("conjunct_linker") for mark in text[start:index])
    )


def _continues_syllable(before: str, after: str) -> bool:
    # The tables say what may stand before a leading, a vowel and a trailing jamo.
    if after in table("before_jamo_l") or ord(after) in _HANGUL_SYLLABLES:
        return before in table("before_jamo_l")
    if after in table("before_jamo_v"):
        return before in table("before_jamo_v")
    return after in table("before_jamo_t") and before in table("before_jamo_t")
