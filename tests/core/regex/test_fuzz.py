import random
from functools import partial
from itertools import pairwise

import pytest

from tests.core.regex.random_patterns import garbage, random_pattern, random_text
from tests.core.regex.references import DIALECTS, REAL_PATTERNS, Rejected, assert_agrees, reference
from tests.support.pipelines import outcome
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.regex import compile_pattern

pytestmark = pytest.mark.filterwarnings("error")

# Oniguruma forbids a few patterns of plain meaning, such as `(?:^|a)?`. We run those.
ONLY_ONIGURUMA_MINDS = ("target of repeat operator is invalid", "invalid pattern in look-behind")


def is_compared(dialect, source, texts):
    try:
        compile_pattern(source, dialect)
    except UnsupportedError:
        return False
    except TokplayError:
        with pytest.raises(Rejected):
            reference(dialect, source, "a")
        return False
    try:
        for text in texts:
            assert_agrees(dialect, source, text)
    except Rejected as rejection:
        if not str(rejection).endswith(ONLY_ONIGURUMA_MINDS):
            raise
        return False
    return True


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("make", [random_pattern, garbage])
@pytest.mark.parametrize("count", [150, pytest.param(10_000, marks=pytest.mark.exhaustive)])
def test_the_right_result_or_our_own_error(dialect, make, count, engine):
    rng = random.Random(count)
    compared = 0
    for _ in range(count):
        source = make(rng)
        texts = [random_text(rng), random_text(rng), random_text(rng) + source[:10]]
        compared += is_compared(dialect, source, texts)
    assert compared > count / 4


@pytest.mark.parametrize("count", [300, pytest.param(10_000, marks=pytest.mark.exhaustive)])
def test_long_scans_that_share_their_results_find_the_same(count):
    """Long runs make scans go far, and so leave marks for the later ones."""
    rng = random.Random(count)
    compared = 0
    for _ in range(count):
        is_real = rng.random() < 0.2
        rest = rng.choice([*REAL_PATTERNS.values()]) if is_real else random_pattern(rng)
        far = rng.choice([r"(?:\w\w)+\s", r"[^\n]*?b\b", r"(?>\S+|a)\s?", r"(?:..)*$"])
        source = rng.choice(["{0}|{1}", "(?:{1})(?={0})", "(?!{0})(?:{1})", "(?:{1}){0}|."])
        texts = [
            "".join(random_text(rng, 2) * rng.choice((1, 1, 20, 45)) for _ in range(6))
            for _ in range(2)
        ]
        # Oniguruma itself gives up on a few of these.
        compared += bool(
            outcome(partial(is_compared, "oniguruma", source.format(far, rest), texts))
        )
    assert compared > count / 4


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("count", [200, pytest.param(20_000, marks=pytest.mark.exhaustive)])
def test_classes_inside_classes(dialect, count):
    rng = random.Random(count)
    members = [r"\x{0}-\x{ff}", r"\x{1}-\x{10ffff}", r"\x{80}-\x{7ff}", "[:^ascii:]", *"aé"]
    members += [r"\P{Lu}", r"\w", r"\W", r"\D", r"\d", r"\p{Any}", r"\p{L}"]

    def nested(depth):
        parts = [
            nested(depth - 1) if depth and rng.random() < 0.5 else rng.choice(members)
            for _ in range(rng.randint(1, 2))
        ]
        return f"[{rng.choice(('', '^'))}{rng.choice(('', '', '&&')).join(parts)}]"

    texts = ["\0aB1 \x80éÉſ中😀\U0010ffff"]
    assert sum(is_compared(dialect, nested(3), texts) for _ in range(count)) > count / 2


def test_more_look_behinds_than_a_state_has_bits_for():
    letters = [chr(0x4E00 + n) for n in range(40)]
    source = "|".join(f"(?<={left}){right}" for left, right in pairwise(letters))
    assert_agrees("oniguruma", source, "".join(letters + letters[::-1]))


@pytest.mark.parametrize(("a", "b"), ["ab", "äö"])
def test_more_states_than_the_kernel_holds(a, b):
    source = f"[{a}{b}]{{0,30}}{a}[{a}{b}]{{20}}{b}{{3}}"
    text = "".join(random.Random(0).choices(a + b, k=100_000))
    gaps = compile_pattern(source, "oniguruma").split(text)[::2]
    assert gaps == reference("oniguruma", source, text)
