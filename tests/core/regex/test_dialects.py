import random

import pytest

from tests.core.regex.random_patterns import random_text
from tests.core.regex.references import DIALECTS, REAL_PATTERNS, assert_agrees, reference
from tests.support.vocabularies import UDHR_LANGUAGES, udhr
from tokplay_core.regex import class_pattern, compile_pattern, literal_pattern, word_characters
from tokplay_core.unicode.charset import CharSet

# Where the engines differ from Python, or from each other.
SURPRISES = [
    (r"\s", "\x1c\x1d\x1e\x1f\x85\xa0\u180e\u200b"),
    (r"\w+", "ಕನ್ನಡ a\u200db\u200cc x²³¹¼½¾"),
    (r"[\w]+", "x²³¹¼½¾ a\u200db"),
    (r"\p{Word}+|[\p{Word}-]-", "x² ²- a\u200db"),
    (r"a\b", "a² a\u200d aಕ a"),
    (r"\d{1,3}+", "1234567"),
    (r"\d++\d|\d", "123"),
    (r"a$", "a\na\n"),
    (r"^a", "a\na\ra"),
    (r"(?m:^a$)", "a\na\n"),
    (r"\n^", "a\n\n"),
    (r"(?m:a.)", "a\nab"),
    (r"a\Z", "a\n"),
    (r"a\Z", "a\n\n"),
    (r"a\z", "a\na"),
    (r"ba{2}?", "b ba baa"),
    (r"(?i:'s)", "'ſ 'S"),
    (r"(?i:i)", "İıIi"),
    (r"(?i:k)", "\u212aK"),
    (r"(?i:ss)", "ß ẞ ſS"),
    (r"(?i:ß)", "ß ẞ ss"),
    (r"(?i:sss)", "ßs sß"),
    (r"(?i:ffi)", "ﬃ ﬀi fﬁ FFI"),
    (r"(?i)\p{Lu}", "aA1"),
    (r"(?i)[^\p{Lu}]", "aA1"),
    (r"(?i)[a-z&&[^b]]", "bBcC1"),
    (r"a(?i)b|c", "aB c C aC"),
    (r"(a(?i)b)c", "aBC aBc"),
    (r"[a-z&&[^aeiou]]+", "regular"),
    (r"[a[0-9][^\x00-\x7f]]+", "ab1é"),
    (r"[[:alpha:]]+", "aéಕ1"),
    (r"[[:punct:]]|[[:^ascii:]]a", "$+!«éa"),
    (r"[]a-c-e]", "]bd-e"),
    (r"\h+", "0fg \t"),
    (r"\x41\x{1F600}\u00e9\e\v", "A😀é\x1b\v"),
    (r"(?<word>a)(?'other'b)", "ab"),
    (r"(?<=a|bc)d|(?<!a|bc)e", "ad bcd cd ae bce ce"),
    (r"(?>a|ab)c|a+?b", "abc aab"),
    ("(?x) a b # comment\n [ d] (?#another) +", "ab  abd"),
    (r"a{,2}b|c{|\R", "aaab c{\r\n"),
    (r"\p{Han}+|\p{Hiragana}+|\p{ Old_Italic }", "中𠀀、あ𐌀"),
    (r"\p{Emoji_Presentation}|\p{^Alphabetic}a", "😀1a aa"),
]
DIALECT_ONLY = [
    ("oniguruma", r"x*", "abxc"),
    ("oniguruma", r"|a", "aab"),
    ("oniguruma", r"^", "a\n\nb\n"),
    ("oniguruma", r"\b", "ab 𝐀"),
    ("oniguruma", r"\012|\<|\p{InHiragana}", "\n<あ"),
    ("fancy", r"\p{Script=Han}|\p{sc:Grek}|\p{gc=Nd}|\p{IsKannada}|\pS", "中α1ಕ+a"),
    ("fancy", r"[a-f--b]|[x-y~~y-z]", "abxyz"),
    ("fancy", r"(?P<n>\<a)|b\>|\U0001F600", "aa bb 😀"),
    ("fancy", r"(?U)a+|(?s:b.)", "aab\n"),
    ("fancy", r" ?\p{L}+| ?\p{N}+", "a 1 b"),
]
HARD_TEXTS = [
    "I'm   HERE'S it'ſ  \r\n\r\n x\t1234567 a/b!!\n/ \n ",
    "“Curly” naïve ǅx e\u0301 \x1c\x85",
    "中文ABC中abc、あア 한글 ３４５\ufe0f",
    "😀 hi😀😀 👩\u200d👩🏽 ",
    "𝐀𝐚b 𝟘𝟙𝟚𝟛 𠀀𠀁a 𐐀𐐨 \U000e0100\U000f0000\U0010ffff",
    "<|endoftext|>(a|b) 1234567.",
]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(("source", "text"), SURPRISES)
def test_surprises(dialect, source, text):
    assert_agrees(dialect, source, text)


@pytest.mark.parametrize(("dialect", "source", "text"), DIALECT_ONLY)
def test_syntax_of_one_dialect(dialect, source, text):
    assert_agrees(dialect, source, text)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("name", REAL_PATTERNS)
def test_real_patterns(dialect, name):
    rng = random.Random(name)
    for text in [*HARD_TEXTS, *("".join(random_text(rng) for _ in range(9)) for _ in range(4))]:
        assert_agrees(dialect, REAL_PATTERNS[name], text)


@pytest.mark.parametrize("name", REAL_PATTERNS)
def test_real_patterns_in_many_languages(name):
    text = "".join(udhr(language)[:120] for language in UDHR_LANGUAGES)
    source = REAL_PATTERNS[name]
    gaps = compile_pattern(source, "oniguruma").split(text)[::2]
    assert gaps == reference("oniguruma", source, text)


@pytest.mark.parametrize("unit", ["a", "A", "中", " ", "!", "\n ", "𠀀"])
def test_long_runs_finish(unit):
    """A quadratic pattern would need some 10**10 steps here."""
    text = unit * 150_000 + "1"
    for name in ("gpt2", "cl100k", "o200k", "llama3", "deepseek-v3", "deepseek-trailing"):
        assert "".join(compile_pattern(REAL_PATTERNS[name], "fancy").split(text)) == text


@pytest.mark.parametrize("literal", ["a", "aa", ".*", "[\\", "▁", "😀", "𠀀b", ""])
def test_literals(literal):
    source = "".join(f"\\x{{{ord(character):x}}}" for character in literal)
    for text in ("aaa.*[\\", "▁a▁", "😀😁𠀀b𠀁b"):
        assert literal_pattern(literal).split(text)[::2] == reference("oniguruma", source, text)


@pytest.mark.parametrize(("runs", "source"), [(False, r"\w"), (True, r"\w+")])
def test_classes(runs, source):
    pattern = class_pattern(word_characters(), runs=runs)
    for text in HARD_TEXTS:
        assert pattern.split(text)[1::2] == reference("fancy", source, text)


def test_an_empty_class_and_an_empty_text_have_no_matches():
    assert class_pattern(CharSet()).split("aé😀") == ["aé😀"]
    assert compile_pattern("x*", "oniguruma").split("") == reference("oniguruma", "x*", "")
