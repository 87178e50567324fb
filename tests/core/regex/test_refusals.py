import pytest

from tests.core.regex.references import DIALECTS, Rejected, assert_agrees, reference
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.regex import compile_pattern
from tokplay_core.regex.scanner import MAX_PATTERN_DEPTH

REFUSED = [
    (r"(a)\1", "back-reference"),
    (r"(?<n>a)\k<n>", "back-reference"),
    (r"(a)\g<1>", "subroutine call"),
    (r"(a)?(?(1)b|c)", "conditional group"),
    (r"(?~ab)", "absent group"),
    (r"a(*FAIL)", "backtracking verb"),
    (r"\Ga", "previous match"),
    (r"a\Kb", "match's start"),
    (r"\X", "grapheme cluster"),
    (r"(?<=a+)b", "look-behind of varying"),
    (r"(?:a*)*", "can match the empty string"),
    (r"a{3,2}", "bounds are reversed"),
    (r"\p{Klingon}", "property .p{Klingon}"),
    (r"[[:nothing:]]", "property .:nothing:"),
    (r"(?W)a", "group option W"),
    ("a{" + "9" * 5000 + "}", "count above"),
    ("(" * 5000 + ")" * 5000, "nesting"),
    ("[" * 5000 + "a" + "]" * 5000, "nesting"),
    ("a" * 200_000, "characters"),
    (r"\p{L}" * 5000, "ranges"),
    (r"\b" * 5000, "ranges"),
    ("(?<=(?:a{99999}){99999})", "huge length"),
]
REFUSED_IN_ONE = [
    ("oniguruma", r"\xc3\xa9", "raw byte"),
    ("oniguruma", r"\pL", "without braces"),
    ("oniguruma", r"(?i)[a-zß]", "folds to several"),
    ("oniguruma", r"(?i)s(?:s)", "ss split by a group"),
    ("oniguruma", r"(?i)(?<=ß)a", "case-insensitive look-behind"),
    ("oniguruma", "a" + "{2}" * 5000, "nesting"),
    ("oniguruma", "(?i)" * 5000, "nesting"),
    ("fancy", r"\p{scx=Han}", "property"),
]
# A pattern, a text on which tiktoken departs from plain backtracking, and the refusal.
ALTERED_BY_FANCY = [
    (r"a+b?a+", "a", "both sides of an optional part"),
    (r"(?:a+(?:ba*)?)+", "abb", "same repeat twice"),
    (r"a?a|a?b", "ab", "same ambiguous part"),
]


@pytest.mark.parametrize(
    ("dialect", "source", "name"),
    [(dialect, *case) for case in REFUSED for dialect in DIALECTS] + REFUSED_IN_ONE,
    ids=lambda value: value[:20],
)
def test_refused_by_name(dialect, source, name):
    with pytest.raises(UnsupportedError, match=name) as refusal:
        compile_pattern(source, dialect)
    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize(("source", "text", "name"), ALTERED_BY_FANCY)
def test_shapes_that_fancy_regex_alters_are_refused(source, text, name):
    assert_agrees("oniguruma", source, text)
    assert (
        reference("fancy", source, text) != compile_pattern(source, "oniguruma").split(text)[1::2]
    )
    with pytest.raises(UnsupportedError, match=name):
        compile_pattern(source, "fancy")


@pytest.mark.parametrize(
    ("source", "name"),
    [(r"[\w&&[^\x{0}-\x{ff}]]", "from U.0000"), (r"[^a[^\P{Lu}\w]]", "nothing past ASCII")],
)
def test_inner_classes_that_oniguruma_negates_wrongly_are_refused(source, name):
    assert_agrees("fancy", source, "aé中")
    meant = compile_pattern(source, "fancy").split("aé中")[::2]
    assert reference("oniguruma", source, "aé中") != meant
    with pytest.raises(UnsupportedError, match=name):
        compile_pattern(source, "oniguruma")


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("source", ["(a", "a)", "[a", "[]", "*a", "a\\", "[b-a]", r"\p{L", "(?)"])
def test_bad_syntax(dialect, source):
    with pytest.raises(Rejected):
        reference(dialect, source, "a")
    with pytest.raises(TokplayError, match="is not valid at character"):
        compile_pattern(source, dialect)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_deepest_nesting_allowed_runs(dialect):
    depth = MAX_PATTERN_DEPTH - 1
    source = "(?:b|a" * depth + "c" + ")++" * depth
    assert_agrees(dialect, source, "aaab é")
    assert compile_pattern(source, dialect).separable("c", " ")
