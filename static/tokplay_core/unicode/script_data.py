"""Written by scripts/probe_unicode.py from tokenizers 0.23.3. Do not edit."""

# fmt: off
SCRIPTS = {
    "Adlam": "1e900 4b 5 a 4 2",
    "Ahom": "11700 1a 3 f 4 10",
    "AnatolianHieroglyphs": "14400 247",
    "Arabic": (
        "600 5 1 6 1 e 3 1 1 20 1 a b 1a 1 6c 1 22 50 30 120 15 1 8 16 e 1 1d f250 72 11 16b 12 "
        "40 2 36 28 e 72 5 1 87 f63 1f df81 4 1 1b 1 2 1 1 2 1 1 a 1 4 1 1 1 1 6 1 4 1 1 1 1 1 1 "
        "3 1 2 1 1 2 1 1 1 1 1 1 1 1 1 1 2 1 1 2 4 1 7 1 4 1 4 1 1 1 a 1 11 5 3 1 5 1 11 34 2"
    ),
    "Armenian": "531 26 2 7 1 27 2 1 2 3 f583 5",
    "Avestan": "10b00 36 3 7",
    "Balinese": "1b00 4c 4 2d",
    "Bamum": "a6a0 58 c108 239",
    "BassaVah": "16ad0 1e 2 6",
    "Batak": "1bc0 34 8 4",
    "Bengali": "980 4 1 8 2 2 2 16 1 7 1 1 3 4 2 9 2 2 2 4 8 1 4 2 1 5 2 16",
    "Bhaiksuki": "11c00 9 1 2d 1 e a 1d",
    "Bopomofo": "2ea 2 2e19 29 72 1b",
    "Brahmi": "11000 4e 4 1e f 1",
    "Braille": "2800 100",
    "Buginese": "1a00 1c 2 2",
    "Buhid": "1740 14",
    "CanadianAboriginal": "1400 280 230 46",
    "Carian": "102a0 31",
    "CaucasianAlbanian": "10530 34 b 1",
    "Chakma": "11100 35 1 e",
    "Cham": "aa00 37 9 e 2 a 2 4",
    "Cherokee": "13a0 56 2 6 9772 50",
    "Common": (
        "0 41 1a 6 1a 2f 1 f 1 5 17 1 1f 1 1c1 27 5 5 2 14 74 1 9 1 6 1 1 1 201 1 7b 1 6 1 e 2 2 "
        "1 20 1 9c 1 204 1 81 2 4d9 1 195 4 122 1 5ef 3 47 2 cb 2 1 1 4cd 1 d 1 7 4 1 6 1 2 309 c"
        " 2 57 1 b 3 b 1 f 11 1f 41 26 1 3 2 6 1 1b 1 11 29 3 4 26f 1 27 19 b 15 3a0 100 274 2 20"
        " 2 22 3 c 1 8 1a 4 210 45 1ab c 4 5 1 1 1 19 f 8 4 4 5b 2 3 1 5a 2 93 10 20 24 3c 40 1f "
        "51 88 a8 19c0 40 5900 22 66 3 a5 a f4 1 a0 1 18b 1 51e2 2 d0 a 16 23 1 13 1 4 93 1 1 20 "
        "1a 6 1a b a 1 2d 2 40 7 1 7 a 5 102 3 4 2d 3 9 50 c 34 2d e4 1b b9a4 4 135c f6 a 27 2 3e"
        " 3 11 8 2 7 1e 4 3b 117 57 9 12 8e 55 1 47 1 2 2 1 2 2 2 4 1 c 1 1 1 7 1 41 1 4 2 8 1 7 "
        "1 1c 1 4 1 5 1 1 3 7 1 154 2 124 2 32 1800 2c 4 64 c f 2 f 1 f 1 25 a d 3 1f 1 3c 4 3d "
        "39 1a 1 2 d 2c 4 9 7 2 ae 3d3 d d 3 7 9 74 c 55 2b c 4 38 8 a 6 28 8 1e 62 f 1 8 8 1 2 c"
        " 1 c 4 f 21 12 2e 1 c0640 1 1e 60"
    ),
    "Coptic": "3e2 e 2890 74 5 7",
    "Cuneiform": "12000 39a 66 6f 1 5 b c4",
    "Cypriot": "10800 6 2 1 1 2c 1 2 3 1 2 1",
    "Cyrillic": "400 85 2 a9 1750 9 a2 1 4c 1 1067 20 7840 60 578e 2",
    "Deseret": "10400 50",
    "Devanagari": "900 51 2 11 2 1a 9f60 1e",
    "Duployan": "1bc00 6b 5 d 3 9 7 a 2 4",
    "EgyptianHieroglyphs": "13000 42f",
    "Elbasan": "10500 28",
    "Ethiopic": (
        "1200 49 1 4 2 7 1 1 1 4 2 29 1 4 2 21 1 4 2 7 1 1 1 4 2 f 1 39 1 4 2 43 2 20 3 1a 19e6 "
        "17 9 7 1 7 1 7 1 7 1 7 1 7 1 7 1 7 7d22 6 2 6 2 6 9 7 1 7"
    ),
    "Georgian": "10a0 26 1 1 5 1 2 2b 1 4 1c00 26 1 1 5 1",
    "Glagolitic": "2c00 2f 1 2f 1b3a1 7 1 11 2 7 1 2 1 5",
    "Gothic": "10330 1b",
    "Grantha": (
        "11300 4 1 8 2 2 2 16 1 7 1 2 1 5 2 9 2 2 2 3 2 1 6 1 5 7 2 7 3 5"
    ),
    "Greek": (
        "370 4 1 3 2 4 1 1 4 1 1 1 1 3 1 1 1 14 1 3f e 10 1926 5 32 5 4 5 54 1 140 16 2 6 2 26 2 "
        "6 2 8 1 1 1 1 1 1 1 1f 2 35 1 f 1 e 2 6 1 13 2 3 1 9 127 1 8a3e 1 55da 4f 11 1 d05f 46"
    ),
    "Gujarati": "a81 3 1 9 1 3 1 16 1 7 1 2 1 5 2 a 1 3 1 3 2 1 f 4 2 c 7 1",
    "Gurmukhi": (
        "a01 3 1 6 4 2 2 16 1 7 1 2 1 2 1 2 2 1 1 5 4 2 2 3 3 1 7 4 1 1 7 10"
    ),
    "Han": (
        "2e80 1a 1 59 c d6 2f 1 1 1 19 9 e 4 3c4 19b6 4a 51d6 592a 16e 2 6a 10526 a6d7 29 1035 b "
        "de 2 1682 295e 21e"
    ),
    "Hangul": (
        "1100 100 1e2e 2 101 5e 71 1f 41 1f 76e1 1d 283 2ba4 c 17 4 31 27a4 1f 3 6 2 6 2 6 2 3"
    ),
    "Hanunoo": "1720 15",
    "Hatran": "108e0 13 1 2 5 5",
    "Hebrew": "591 37 8 1b 5 5 f528 1a 1 5 1 1 1 2 1 2 1 a",
    "Hiragana": "3041 56 6 3 17f61 1 41fe 1",
    "ImperialAramaic": "10840 16 1 9",
    "Inherited": (
        "300 70 115 2 1c4 b 1a 1 2e0 2 115d f 211 3 1 d 1 7 4 1 6 1 3 2 c6 36 5 5 20c 2 c2 21 f39"
        " 4 6b 2 cd65 10 10 e 3cf 1 e2 1 ce86 3 11 8 2 7 1e 4 c2f52 f0"
    ),
    "InscriptionalPahlavi": "10b60 13 5 8",
    "InscriptionalParthian": "10b40 16 2 8",
    "Javanese": "a980 4e 2 a 4 2",
    "Kaithi": "11080 42",
    "Kannada": "c80 4 1 8 1 3 1 17 1 a 1 5 2 9 1 3 1 4 7 2 7 1 1 4 2 a 1 2",
    "Katakana": "30a1 5a 2 3 f0 10 d0 2f 1 58 cc0e a 1 2d b062 1",
    "KayahLi": "a900 2e 1 1",
    "Kharoshthi": "10a00 4 1 2 5 8 1 3 1 1b 4 3 4 9 8 9",
    "Khmer": "1780 5e 2 a 6 a 1e6 20",
    "Khojki": "11200 12 1 2c",
    "Khudawadi": "112b0 3b 5 a",
    "Lao": (
        "e81 2 1 1 2 2 1 1 2 1 6 4 1 7 1 3 1 1 1 1 2 2 1 d 1 3 2 5 1 1 1 6 2 a 2 4"
    ),
    "Latin": (
        "41 1a 6 1a 2f 1 f 1 5 17 1 1f 1 1c1 27 5 1a1b 26 6 31 5 4 5 d 1 46 41 100 171 1 d 1 10 d"
        " 8d 2 6 1 1b 1 11 29 ad7 20 7aa2 66 3 24 1 8 3f 9 330 2b 1 9 4f9b 7 41a 1a 6 1a"
    ),
    "Lepcha": "1c00 38 3 f 3 3",
    "Limbu": "1900 1f 1 c 4 c 4 1 3 c",
    "LinearA": "10600 137 9 16 a 8",
    "LinearB": "10000 c 1 1a 1 13 1 2 1 f 2 e 22 7b",
    "Lisu": "a4d0 30",
    "Lycian": "10280 1d",
    "Lydian": "10920 1a 5 1",
    "Mahajani": "11150 27",
    "Malayalam": "d01 3 1 8 1 3 1 29 2 8 1 3 1 6 4 10 2 1a",
    "Mandaic": "840 1c 2 1",
    "Manichaean": "10ac0 27 4 c",
    "Marchen": "11c70 20 2 16 1 e",
    "MeeteiMayek": "aae0 17 c9 2e 2 a",
    "MendeKikakui": "1e800 c5 2 10",
    "MeroiticCursive": "109a0 18 4 14 2 2e",
    "MeroiticHieroglyphs": "10980 20",
    "Miao": "16f00 45 b 2f 10 11",
    "Modi": "11600 45 b a",
    "Mongolian": "1800 2 2 1 1 9 1 a 6 58 8 2b fdb5 d",
    "Mro": "16a40 1f 1 a 4 2",
    "Multani": "11280 7 1 1 1 4 1 f 1 b",
    "Myanmar": "1000 a0 9940 1f 61 20",
    "Nabataean": "10880 1f 8 9",
    "NewTaiLue": "1980 2c 4 1a 6 b 3 2",
    "Newa": "11400 5a 1 1 1 1",
    "Nko": "7c0 3b",
    "Ogham": "1680 1d",
    "OlChiki": "1c50 30",
    "OldHungarian": "10c80 33 d 33 7 6",
    "OldItalic": "10300 24",
    "OldNorthArabian": "10a80 20",
    "OldPermic": "10350 2b",
    "OldPersian": "103a0 24 4 e",
    "OldSouthArabian": "10a60 20",
    "OldTurkic": "10c00 49",
    "Oriya": "b01 3 1 8 2 2 2 16 1 7 1 2 1 5 2 9 2 2 2 3 8 2 4 2 1 5 2 12",
    "Osage": "104b0 24 4 24",
    "Osmanya": "10480 1e 2 a",
    "PahawhHmong": "16b00 46 a a 1 7 1 15 5 13",
    "Palmyrene": "10860 20",
    "PauCinHau": "11ac0 39",
    "PhagsPa": "a840 38",
    "Phoenician": "10900 1c 3 1",
    "PsalterPahlavi": "10b80 12 7 4 c 7",
    "Rejang": "a930 24 b 1",
    "Runic": "16a0 4b 3 b",
    "Samaritan": "800 2e 2 f",
    "Saurashtra": "a880 46 8 c",
    "Sharada": "11180 4e 2 10",
    "Shavian": "10450 30",
    "Siddham": "11580 36 2 26",
    "SignWriting": "1d800 28c f 5 1 f",
    "Sinhala": "d82 2 1 12 3 18 1 9 1 1 2 7 3 1 4 6 1 1 1 8 6 a 2 3 103ec 14",
    "SoraSompeng": "110d0 19 7 a",
    "Sundanese": "1b80 40 100 8",
    "SylotiNagri": "a800 2c",
    "Syriac": "700 e 1 3c 2 3",
    "Tagalog": "1700 d 1 7",
    "Tagbanwa": "1760 d 1 3 1 2",
    "TaiLe": "1950 1e 2 5",
    "TaiTham": "1a20 3f 1 1d 2 b 6 a 6 e",
    "TaiViet": "aa80 43 18 5",
    "Takri": "11680 38 8 a",
    "Tamil": (
        "b82 2 1 6 3 3 1 4 3 2 1 1 1 2 3 2 3 3 3 c 4 5 3 3 1 4 2 1 6 1 e 15"
    ),
    "Tangut": "16fe0 1 1f 17ed 13 2f3",
    "Telugu": "c00 4 1 8 1 3 1 17 1 10 3 8 1 3 1 4 7 2 1 3 5 4 2 a 8 8",
    "Thaana": "780 32",
    "Thai": "e01 3a 5 1c",
    "Tibetan": "f00 48 1 24 4 27 1 24 1 f 1 7 4 2",
    "Tifinagh": "2d30 38 7 2 e 1",
    "Tirhuta": "11480 48 8 a",
    "Ugaritic": "10380 1e 1 1",
    "Vai": "a500 12c",
    "WarangCiti": "118a0 53 c 1",
    "Yi": "a000 48d 3 37",
}
