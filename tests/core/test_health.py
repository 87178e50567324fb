"""The checks on tokenizers that are put together at random. The library confirms what they say."""

import pytest

from tests.support.pipelines import both, outcome, random_tokenizer
from tokplay_core.errors import TokplayError
from tokplay_core.health.check import check
from tokplay_core.health.diff import diff, judge
from tokplay_core.work import finish


def assert_true_findings(seed):
    reference, core = both(random_tokenizer(seed))
    if outcome(lambda: reference.encode("")) is None:
        with pytest.raises(TokplayError, match="post-processor"):
            finish(check(core))
        return
    reference.encode_special_tokens = True
    for finding in finish(check(core)):
        for example in finding.examples:
            text = example.get("text", "")
            encoding = outcome(lambda t=text: reference.encode(t, add_special_tokens=False))
            if finding.code == "encoding-fails":
                assert encoding is None
            elif finding.code == "lossy-round-trip" and encoding:
                assert outcome(lambda e=encoding: reference.decode(e.ids, False)) != text
            elif finding.code == "unreachable-entries" and encoding:
                assert not any(f"entry {n}," in example["result"] for n in encoding.ids)

    other_reference, other = both(random_tokenizer(seed + 1))
    difference = diff(core.export, other.export)
    kept = reference.get_vocab().items() <= other_reference.get_vocab().items()
    assert (judge(difference, core.export, other.export).answer != "no") == kept
    assert not any(diff(core.export, core.export))


@pytest.mark.parametrize(
    "seeds", [range(6), pytest.param(range(6, 140), marks=pytest.mark.exhaustive)], ids=len
)
def test_findings_hold_on_random_tokenizers(seeds):
    for seed in seeds:
        try:
            assert_true_findings(seed)
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise
