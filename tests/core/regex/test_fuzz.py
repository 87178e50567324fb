import random

import pytest

from tests.core.regex.random_patterns import garbage, random_pattern, random_text
from tests.core.regex.references import DIALECTS, Rejected, assert_agrees, reference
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
