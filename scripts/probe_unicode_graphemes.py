"""Finds the grapheme break classes that the Precompiled normalizer uses.

Precompiled replaces a cluster under six bytes as a whole. With a map that turns anything into
"x", the length of the output therefore shows whether such a cluster formed.
"""

import struct
from collections.abc import Mapping, Sequence

from tokenizers import normalizers

ACUTE, ZWJ, KA, VIRAMA = "\u0301", "\u200d", "\u0915", "\u094d"
NUMBER_SIGN = "\u0600"  # joins the character after it
LEADING_JAMO, VOWEL_JAMO, TRAILING_JAMO = "\u1100", "\u1161", "\u11a8"


def build_charsmap(rules: Mapping[bytes, str]) -> bytes:
    """SentencePiece's double-array trie, laid out wastefully: a block of 256 units a node."""
    prefixes = sorted({key[:length] for key in rules for length in range(len(key) + 1)})
    blocks = {prefix: 256 * (number + 1) for number, prefix in enumerate(prefixes)}
    units = [1 << 31] * 256 * (len(blocks) + 1)
    units[0] = blocks[b""] << 10
    outputs = b""
    for prefix in prefixes[1:]:
        position = blocks[prefix[:-1]] ^ prefix[-1]
        units[position] = (position ^ blocks[prefix]) << 10 | (prefix in rules) << 8 | prefix[-1]
        if prefix in rules:
            units[blocks[prefix]] |= len(outputs)
            outputs += rules[prefix].encode() + b"\0"
    return struct.pack(f"<{len(units) + 1}I", 4 * len(units), *units) + outputs


def probe_graphemes(characters: Sequence[str]) -> dict[str, list[str]]:
    rules = {bytes([byte]): "x" for byte in range(1, 256) if byte != ord("\n")}
    counter = normalizers.Precompiled(build_charsmap(rules))

    def where(template: str, candidates: Sequence[str], *, short: bool) -> list[str]:
        """The candidates with which the template has, or lacks, a short cluster."""
        if not candidates:
            return []
        lines = counter.normalize_str("\n".join(map(template.format, candidates))).split("\n")
        whole = len(template.format("c"))
        return [c for c, x in zip(candidates, lines, strict=True) if (len(x) < whole) == short]

    def without(candidates: Sequence[str], *others: list[str]) -> list[str]:
        return sorted(set(candidates).difference(*others))

    # These three would break the probe's lines or end a key. All are controls.
    fixed = [c for c in characters if c in "\0\n\r"]
    rest = without(characters, fixed)
    joiners = where("a{}", rest, short=True)
    prefixes = where("{}a", rest, short=True)
    rest = without(rest, joiners, prefixes)
    controls = where(2 * NUMBER_SIGN + "{}" + ACUTE, rest, short=True)
    rest = without(rest, controls)
    jamo_before = {
        name: where("{}" + jamo + ACUTE, rest, short=False)
        for name, jamo in [("l", LEADING_JAMO), ("v", VOWEL_JAMO), ("t", TRAILING_JAMO)]
    }
    return {
        "grapheme_joiner": joiners,
        "grapheme_prefix": prefixes,
        "grapheme_control": fixed + controls,
        "pictograph": where("©" + ZWJ + "{}", rest, short=False),
        "pictograph_extender": where("😀{}" + ZWJ + "©" + ACUTE, joiners, short=False),
        "conjunct_consonant": where("{}" + VIRAMA + KA + ACUTE, rest, short=False),
        "conjunct_linker": where(KA + "{}" + KA + ACUTE, _wide(joiners), short=False),
        "conjunct_extender": where(KA + VIRAMA + "{}" + KA + ACUTE, joiners, short=False),
        **{f"before_jamo_{name}": members for name, members in jamo_before.items()},
    }


def _wide(characters: Sequence[str]) -> list[str]:
    """Narrower ones would make a short cluster with the consonant before them."""
    return [c for c in characters if len(c.encode()) >= 3]
