"""`tokplay diff ORIGINAL model.gguf`: did the conversion break the tokenizer?"""

import json

import pytest
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

import tokplay
from tests.support.adapting import auto_tokenizer
from tests.support.commands import invoke
from tests.support.gguf import (
    CHATML,
    NORMAL,
    UNUSED,
    converted,
    llama_ids,
    published,
    small_chat_model,
    write_gguf,
)
from tests.support.vocabularies import family_folder
from tokplay_core.pipeline.pre_tokenizers import GPT2_PATTERN

MODEL = small_chat_model(pre="gpt-2")


@pytest.fixture
def original(tmp_path):
    """The folder from which MODEL would be converted."""
    vocabulary = {token: number for number, token in enumerate(MODEL["tokens"])}
    tokenizer = Tokenizer(models.BPE(vocabulary, [tuple(it.split()) for it in MODEL["merges"]]))
    split = pre_tokenizers.Split(Regex(GPT2_PATTERN), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [split, pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)]
    )
    tokenizer.add_special_tokens(MODEL["tokens"][-2:])
    (folder := tmp_path / "original").mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": "<|im_end|>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(config | {"chat_template": CHATML}))
    return folder


def compared(original, **changes):
    return tokplay.diff(original, write_gguf(original.parent / "model.gguf", MODEL | changes))


def test_a_sound_conversion_has_no_changes_in_either_direction(original):
    filled = {
        "tokens": [*MODEL["tokens"], "[PAD261]"],
        "token_type": [*MODEL["token_type"], UNUSED],
    }
    for found in (
        compared(original, **filled),
        tokplay.diff(original.parent / "model.gguf", original),
    ):
        assert found.pop("verdict")["answer"] == "yes"
        assert not any(found.values())


@pytest.mark.parametrize(
    ("changes", "answer", "part", "said"),
    [
        ({"merges": ["l l", "h e"]}, "no", "text", '"hell"'),
        ({"token_type": [NORMAL] * 261}, "no", "text", "<|im_start|>"),
        ({"add_bos_token": True}, "no", "post_processor", "<|im_start|>"),
        ({"eos_token_id": 259}, "with-care", "special_tokens", "eos_token"),
        ({"tokenizer.chat_template": CHATML.replace("\n", " ")}, "no", "chat_template", "user"),
        ({"tokenizer.chat_template": None}, "with-care", "chat_template", "removed"),
    ],
)
def test_a_fault_is_found(original, changes, answer, part, said):
    found = compared(original, **changes)
    [change] = found["changed"]
    assert (found["verdict"]["answer"], change["part"]) == (answer, part)
    assert said in str(change)


def test_an_end_token_at_which_llama_cpp_goes_on(original):
    (original / "generation_config.json").write_text('{"eos_token_id": [259, 260]}')
    [change] = compared(original)["changed"]
    assert change["details"] == ['llama.cpp does not stop generating at "<|im_start|>"']


def test_a_lost_normalizer_is_shown_by_a_text(original):
    tokenizer = Tokenizer.from_file(str(original / "tokenizer.json"))
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.save(str(original / "tokenizer.json"))
    [change] = compared(original)["changed"]
    text, gguf = change["example"]["text"], original.parent / "model.gguf"
    assert llama_ids(gguf, text) != tokenizer.encode(text).ids
    result = invoke("diff", original, gguf)
    assert (result.exit_code, "not in NFC" in result.stdout) == (1, True)
    assert "The conversion is sound" in result.stdout
    assert "sound" not in compared(original, merges=["l l", "h e"])["verdict"]["reason"]


def test_a_class_that_departs_from_its_file_is_not_the_conversions_fault(original):
    tokens = [*MODEL["tokens"][:256], "ĠĠ", "ll", "he", *MODEL["tokens"][-2:]]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.BPE(vocabulary, [("Ġ", "Ġ"), ("l", "l"), ("h", "e")]))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Digits(True), pre_tokenizers.ByteLevel(add_prefix_space=False)]
    )
    tokenizer.add_special_tokens(tokens[-2:])
    tokenizer.save(str(original / "tokenizer.json"))
    config = {"tokenizer_class": "GPT2Tokenizer", "chat_template": CHATML}
    config |= {"bos_token": tokens[-2], "eos_token": tokens[-1], "unk_token": tokens[-1]}
    (original / "tokenizer_config.json").write_text(json.dumps(config))
    values = {"tokens": tokens, "merges": ["Ġ Ġ", "l l", "h e"], "pre": "smollm"}

    sound, gguf = compared(original, **values), original.parent / "model.gguf"
    assert llama_ids(gguf, "  1") == tokenizer.encode("  1").ids
    assert llama_ids(gguf, "  1") != auto_tokenizer(original).encode("  1")
    for found in sound, tokplay.diff(gguf, original):
        [change] = found["changed"]
        assert (found["verdict"]["answer"], change["part"]) == ("with-care", "tokenizer_json")
        assert "[Digits, ByteLevel] → ByteLevel" in change["details"][0]

    assert compared(original, **values | {"pre": "gpt-2"})["verdict"]["answer"] == "yes"
    broken = compared(original, **values | {"merges": ["Ġ Ġ", "h e"]})
    assert broken["verdict"]["reason"].endswith("(changed: text).")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("family", "pre", "answer", "causes"),
    [
        ("smollm2", "smollm", "with-care", ["tokenizer_json", "missing_bytes"]),
        ("qwen3", "qwen2", "no", ["nfc", "named_tokens"]),
    ],
)
def test_a_gguf_of_a_models_own_files_is_sound(tmp_path, family, pre, answer, causes):
    gguf = write_gguf(tmp_path / "model.gguf", converted(family, pre))
    found = tokplay.diff(family_folder(family), gguf)
    assert found["verdict"]["answer"] == answer
    assert found["verdict"]["reason"].startswith("The conversion is sound")
    assert [change["part"] for change in found["changed"]] == causes


def test_berts_entries_are_the_same_though_a_gguf_spells_them_otherwise():
    found = tokplay.diff(family_folder("bert"), published("bert-bge"))
    assert found["added"] == found["removed"] == found["moved"] == []
    assert [change["part"] for change in found["changed"]] == ["own_normalizer"]
