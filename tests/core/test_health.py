"""The checks on tokenizers that are put together at random. The library confirms what they say."""

import json
from copy import deepcopy
from functools import partial
from random import Random

import pytest

from tests.support.pipelines import both, outcome, random_text, random_tokenizer
from tokplay_core.errors import TokplayError
from tokplay_core.health.check import check
from tokplay_core.health.diff import diff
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


def assert_true_verdict(seed):
    """One part is changed. If the library shows a difference on random texts, so must `diff`."""
    random = Random(seed)
    file, other = (json.loads(random_tokenizer(it).to_str()) for it in (seed, seed + 1))
    for token in file["added_tokens"]:  # The library panics on one that a normalizer erases.
        token["normalized"] = False
    file["post_processor"] = None
    changed = deepcopy(file)
    part = random.choice(["normalizer", "pre_tokenizer", "model", "model", "added_tokens"])
    if part == "added_tokens":
        for token in changed[part][:1]:
            token[random.choice(["lstrip", "rstrip", "single_word"])] ^= True
    elif part != "model":
        changed[part] = other[part]
    elif merges := changed["model"].get("merges"):
        merges.insert(0, merges.pop(random.randrange(len(merges))))
    elif file["model"]["type"] == "Unigram":
        random.choice(changed["model"]["vocab"])[1] -= 3
    (before, old), (after, new) = both(file), both(changed)

    def differs(text):
        encode = (partial(it.encode, text, add_special_tokens=False) for it in (before, after))
        first, second = map(outcome, encode)
        return first is not None and (second is None or first.ids != second.ids)

    breaking = finish(diff(old, new)).breaking
    assert all(differs(change["example"]["text"]) for change in breaking)
    missed = [] if breaking else list(filter(differs, (random_text(random) for _ in range(300))))
    assert not missed, (part, missed)
    assert not any(finish(diff(old, old)))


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


@pytest.mark.parametrize(
    "seed", [0, 2, *(pytest.param(it, marks=pytest.mark.exhaustive) for it in range(3, 140))]
)
def test_verdicts_hold_on_random_changes(seed):
    assert_true_verdict(seed)
