"""Each public method of a tokenizer has an example, and the examples run."""

import doctest

import pytest

import tokplay
from tests.support.codecs import public
from tests.support.families import export_job, family_table

PUBLIC = [name for name in dir(tokplay.Tokenizer) if not name.startswith("_")]


@pytest.fixture(scope="module")
def tokenizers():
    loaded = {name: tokplay.load(name) for name in ("bert", "gpt2", "smollm2")}
    return loaded | {"qwen_vl": public(export_job(**family_table("qwen-vl")).export().tokenizer())}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(tokenizers, name):
    text = getattr(tokplay.Tokenizer, name).__doc__
    names = {"tokplay": tokplay, **tokenizers}
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    )
    assert result.attempted > 0
    assert result.failed == 0
