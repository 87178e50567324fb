from functools import cache

import pytest

from tests.support.normalizer_cases import SPECS
from tests.support.normalizers import Pair, t5


@cache
def build_pair(name):
    return Pair(t5() if name == "t5" else SPECS[name])


@pytest.fixture(scope="session")
def pair_named():
    return build_pair


@pytest.fixture(params=[*SPECS, "t5"])
def pair(request):
    return build_pair(request.param)
