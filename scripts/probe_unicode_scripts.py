"""Finds which characters the UnicodeScripts pre-tokenizer keeps together, and names each group."""

from collections.abc import Sequence
from itertools import pairwise

from tokenizers import Regex, normalizers, pre_tokenizers

# The pre-tokenizer shows only where scripts change. Its regex engine knows them by these names.
NAMES = """
Adlam Ahom AnatolianHieroglyphs Arabic Armenian Avestan Balinese Bamum BassaVah Batak Bengali
Bhaiksuki Bopomofo Brahmi Braille Buginese Buhid CanadianAboriginal Carian CaucasianAlbanian
Chakma Cham Cherokee Common Coptic Cuneiform Cypriot Cyrillic Deseret Devanagari Duployan
EgyptianHieroglyphs Elbasan Ethiopic Georgian Glagolitic Gothic Grantha Greek Gujarati Gurmukhi
Han Hangul Hanunoo Hatran Hebrew Hiragana ImperialAramaic Inherited InscriptionalPahlavi
InscriptionalParthian Javanese Kaithi Kannada Katakana KayahLi Kharoshthi Khmer Khojki
Khudawadi Lao Latin Lepcha Limbu LinearA LinearB Lisu Lycian Lydian Mahajani Malayalam Mandaic
Manichaean Marchen MeeteiMayek MendeKikakui MeroiticCursive MeroiticHieroglyphs Miao Modi
Mongolian Mro Multani Myanmar Nabataean NewTaiLue Newa Nko Ogham OlChiki OldHungarian OldItalic
OldNorthArabian OldPermic OldPersian OldSouthArabian OldTurkic Oriya Osage Osmanya PahawhHmong
Palmyrene PauCinHau PhagsPa Phoenician PsalterPahlavi Rejang Runic Samaritan Saurashtra Sharada
Shavian Siddham SignWriting Sinhala SoraSompeng Sundanese SylotiNagri Syriac Tagalog Tagbanwa
TaiLe TaiTham TaiViet Takri Tamil Tangut Telugu Thaana Thai Tibetan Tifinagh Tirhuta Ugaritic
Vai WarangCiti Yi
"""
# The pre-tokenizer moves these to other scripts before it compares them.
ADJUSTED = " ー"
KANA = ("Hiragana", "Katakana")


def probe_scripts(characters: Sequence[str]) -> dict[str, list[str]]:
    scripts = {"Common": [c for c in characters if c in ADJUSTED]}
    for group in _groups([c for c in characters if c not in ADJUSTED]):
        name = max(NAMES.split(), key=lambda name: len(_members(name, group[:200])))
        if name in ("Han", *KANA):
            scripts |= {kana: _members(kana, group) for kana in KANA}
            name, group = "Han", sorted(set(group).difference(*map(scripts.__getitem__, KANA)))
        scripts.setdefault(name, []).extend(group)
    return scripts


def _pieces(text: str) -> list[str]:
    return [piece for piece, _ in pre_tokenizers.UnicodeScripts().pre_tokenize_str(text)]


def _groups(characters: Sequence[str]) -> list[list[str]]:
    groups: list[list[str]] = []
    for run in _pieces("".join(_with_a_script(characters))):
        group = next((group for group in groups if len(_pieces(group[0] + run[0])) == 1), None)
        if group is None:
            groups.append(list(run))
        else:
            group += run
    return groups


def _with_a_script(characters: Sequence[str]) -> list[str]:
    """A character with a script stands apart from Latin or from Cyrillic neighbours."""
    found: set[str] = set()
    for start, end in pairwise(range(0, len(characters) + 4096, 4096)):
        for neighbour in "aя":
            pieces = _pieces(neighbour.join(["", *characters[start:end], ""]))
            found.update(piece for piece in pieces if len(piece) == 1 and piece != neighbour)
    return sorted(found)


def _members(name: str, characters: Sequence[str]) -> list[str]:
    others = normalizers.Replace(Regex(rf"\P{{{name}}}"), "")
    return list(others.normalize_str("".join(characters)))
