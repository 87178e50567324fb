"""A build compares a model's rule for pictures with its processor, or says why it could not."""

import pytest

from tests.support.processors import write_model
from tokplay.api.arguments import find_sources, read_config
from tokplay.exporting import export_source
from tokplay.verification.compare import MismatchError
from tokplay_core.vision.families import qwen


@pytest.fixture
def prove(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKPLAY_CACHE_DIR", str(tmp_path / "cache"))

    def run(family):
        (source,) = find_sources(write_model(tmp_path / family, family), read_config(None))
        return export_source(source).proof["pictures"]

    return run


def test_a_rule_is_verified_where_the_processor_runs(prove):
    assert prove("gemma-4") == {"cases": 4, "obstacle": None}


def test_a_processor_that_needs_torch_is_named(prove):
    proof = prove("pixtral")
    assert proof["cases"] == 0
    assert "torchvision to run PixtralProcessor" in proof["obstacle"]


def test_a_rule_that_rounds_ties_upward_fails_the_build(prove, monkeypatch):
    monkeypatch.setattr(qwen, "round", lambda value: int(value + 0.5), raising=False)
    with pytest.raises(MismatchError, match="Qwen2VLProcessor on a chat with pictures of 1078"):
        prove("qwen2-vl")
