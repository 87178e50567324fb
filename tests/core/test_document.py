"""Editing a text block by block gives what a full pass gives."""

from random import Random

import pytest
import tokenizers

from tests.support.pipelines import both, core_of, outcome, random_text, random_tokenizer
from tests.support.vocabularies import tokenizer_json, udhr
from tokplay_core.editing.document import Document
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline import Options


class Screen:
    """Keeps the reported blocks, as the worker does."""

    def __init__(self, core, block_size, **options):
        self.document = Document(core, Options(**options), block_size=block_size)
        self.tokens = {}
        self.redone = 0

    def show(self, text):
        self.document.set_text(text)
        self.redone = 0
        while not self.document.is_finished:
            self.redone += self.work()
        tokens = [(token_id, (0, 0)) for token_id in self.document.prefix_ids]
        base = 0
        for block in self.document.blocks:
            tokens += [(n, (base + s, base + e)) for n, s, e in self.tokens[block.number]]
            base += block.length
        assert base == len(text)
        return tokens + [(token_id, (0, 0)) for token_id in self.document.suffix_ids]

    def work(self):
        block, tokens = self.document.encode_next_block()
        self.tokens[block.number] = list(zip(tokens.ids, tokens.starts, tokens.ends, strict=True))
        return block.length


def full_pass(reference, text):
    encoding = reference.encode(text)
    return list(zip(encoding.ids, encoding.offsets, strict=True))


def edited(random, text, inserted):
    start = random.choice([0, len(text), *(random.randint(0, len(text)) for _ in range(6))])
    return text[:start] + inserted + text[start + random.choice([0, 0, 1, 9]) :]


@pytest.mark.parametrize(
    "seeds", [range(200), pytest.param(range(200, 6000), marks=pytest.mark.exhaustive)], ids=len
)
def test_edits_under_random_pipelines(seeds, engine):
    cut = 0
    for seed in seeds:
        reference, core = both(random_tokenizer(seed))
        random = Random(seed)
        text = "".join(random_text(random) for _ in range(10))
        if outcome(lambda r=reference: r.encode("")) is None:
            continue
        screen = Screen(core, block_size=3)
        for _ in range(6):
            text = edited(random, text, random_text(random, 3))
            expected = outcome(lambda r=reference, t=text: full_pass(r, t))
            if expected is not None:
                assert screen.show(text) == expected, (seed, text)
        cut += len(screen.document.blocks) > 1
    assert cut > len(seeds) / 5


@pytest.mark.parametrize("family", ["gpt2", "roberta", "bert", "t5", "llama2", "smollm2"])
def test_an_edit_redoes_only_its_neighbourhood(family):
    source = tokenizer_json(family).read_text("utf-8")
    reference = tokenizers.Tokenizer.from_str(source)
    screen = Screen(core_of(source), block_size=100)
    text = "".join(udhr(language)[:1500] for language in ("eng", "kan", "vie"))
    assert screen.show(text) == full_pass(reference, text)
    random = Random(0)
    pieces = ["a", " ", "  ", "\n", "'s", "\u0301", "\x01", "</s>", "</s>\x01", " <mask> ", "🙂"]
    redone = []
    for _ in range(40):
        text = edited(random, text, random.choice(pieces))
        assert screen.show(text) == full_pass(reference, text)
        redone.append(screen.redone)
    assert min(redone) < len(text) / 10


def test_work_that_is_overtaken_leaves_no_trace():
    source = tokenizer_json("bert").read_text("utf-8")
    screen = Screen(core_of(source), block_size=20)
    text = udhr("eng")[:2000]
    screen.show(text)
    screen.document.set_text(udhr("fra")[:1000] + text)
    screen.work()
    assert not screen.document.is_finished
    text = udhr("fra")[:500] + text
    assert screen.show(text) == full_pass(tokenizers.Tokenizer.from_str(source), text)


def test_a_refusal_counts_from_the_start_of_the_text():
    core = core_of(tokenizer_json("bert").read_text("utf-8"))
    screen = Screen(core, block_size=20, special_tokens="refuse")
    with pytest.raises(TokplayError, match=r"\[SEP\] at offset 500,"):
        screen.show("word " * 100 + "[SEP]")
