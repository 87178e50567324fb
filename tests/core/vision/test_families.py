"""Each family's ids, whole, against its processor in transformers."""

import random

import pytest

import tokplay
from tests.support.processors import FAMILIES, open_processor, picture, says, write_model
from tokplay.references.base import LibraryError
from tokplay_core.errors import TokplayError

# Tiny, and halfway between two multiples of 28 and of 32.
EDGES = [(1, 1), (15, 9), (1078, 70), (1040, 80), (1541, 421)]
THIN = [(2000, 11), (7, 1399), (3000, 1)]
HUGE = [(6000, 4000), (4100, 4100), (300, 30_000)]
CALLS = [
    ("gemma-3", {"do_pan_and_scan": True}),
    ("gemma-4", {"max_soft_tokens": 70}),
    ("qwen2.5-vl", {"size": {"shortest_edge": 200_704, "longest_edge": 401_408}}),
    ("idefics3", {"do_image_splitting": False}),
    ("idefics3", {"size": {"longest_edge": 728}}),
    ("internvl", {"max_patches": 4}),
    ("internvl", {"crop_to_patches": False}),
]


@pytest.fixture(scope="module")
def open_family(tmp_path_factory):
    def open_both(family):
        folder = write_model(tmp_path_factory.mktemp(family), family)
        return tokplay.load(folder, verify=False), open_processor(folder, FAMILIES[family]["class"])

    return open_both


def seeded_sizes(count, seed, longest):
    chance = random.Random(seed)
    return [tuple(round(longest ** chance.uniform(0.4, 1)) for _ in "wh") for _ in range(count)]


def compare(ours, theirs, messages, **options):
    """Whether the processor takes the chat. If it does not, neither may tokplay."""
    try:
        expected = theirs.chat_ids(messages, **options)
    except LibraryError:
        with pytest.raises(TokplayError, match="too thin"):
            ours.chat(messages, **options)
        return False
    assert ours.chat(messages, **options)["ids"] == expected, messages
    return True


@pytest.mark.parametrize("family", FAMILIES)
def test_a_chat_with_pictures_has_the_processors_ids(open_family, family):
    ours, theirs = open_family(family)
    first, second, third = (picture(*size) for size in seeded_sizes(3, family, 1500))
    several = [
        says("user", first, "Which is larger?", second),
        says("assistant", "The first."),
        says("user", "And this? ", third),
    ]
    assert compare(ours, theirs, several)
    # LLaVA-1.5 would scale a thin picture up to gigabytes, for a count that is fixed.
    sizes = EDGES + ([] if family == "llava-1.5" else THIN)
    assert sum(compare(ours, theirs, [says("user", picture(*size), "Hi")]) for size in sizes) >= 5


@pytest.mark.parametrize(("family", "options"), CALLS)
def test_a_call_overrules_the_config_files(open_family, family, options):
    ours, theirs = open_family(family)
    messages = [says("user", picture(1200, 400), picture(300, 700), picture(500, 200), "Hi")]
    assert compare(ours, theirs, messages, **options)
    assert ours.chat(messages, **options)["ids"] != ours.chat(messages)["ids"]


@pytest.mark.parametrize("family", ["qwen2.5-vl", "pixtral", "llava-next"])
def test_a_huge_picture(open_family, family):
    assert compare(*open_family(family), [says("user", picture(4100, 3300))])


@pytest.mark.exhaustive
@pytest.mark.parametrize(("family", "options"), [*((name, {}) for name in FAMILIES), *CALLS])
def test_many_sizes(open_family, family, options):
    ours, theirs = open_family(family)
    multiples = [(a * 112, b * 112) for a, b in [(4, 4), (6, 3), (8, 8), (9, 3), (12, 8), (3, 12)]]
    sizes = [*HUGE, *multiples, *seeded_sizes(100, family, 3500)]
    taken = [compare(ours, theirs, [says("user", picture(*size))], **options) for size in sizes]
    assert sum(taken) > 100


def test_the_real_smolvlm():
    from huggingface_hub import snapshot_download
    from PIL import Image
    from transformers import AutoProcessor

    name = "HuggingFaceTB/SmolVLM-256M-Instruct"
    processor = AutoProcessor.from_pretrained(snapshot_download(name, allow_patterns="*.json"))
    messages = [says("user", {"type": "image", "image": Image.new("RGB", (1920, 400))}, "Hi")]
    expected = processor.apply_chat_template(messages, add_generation_prompt=True, tokenize=True)
    chat = tokplay.load(name, verify=False).chat(messages)
    assert chat["ids"] == list(expected[0])
    assert chat["image_tokens"] == [chat["ids"].count(processor.image_token_id)]
