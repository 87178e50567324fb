"""The verdict of `diff` rests on what two tokenizers do. The libraries confirm each example."""

import json
import random

import pytest
import tokenizers
from transformers import AutoTokenizer

import tokplay
from tests.support.codecs import load_codec
from tests.support.commands import invoke
from tests.support.planted import CORPUS, TEMPLATE, Model
from tests.support.vocabularies import FOLDER_FAMILIES, family_folder, tokenizer_json, udhr
from tokplay_core.codec import Codec
from tokplay_core.formats.dropped import read_dropped
from tokplay_core.page.compare import differences
from tokplay_core.work import finish

GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"


def split_by(pattern):
    def plant(model):
        split = {"type": "Split", "behavior": "Isolated", "invert": False}
        steps = [split | {"pattern": {"Regex": pattern}}]
        steps.append(model.file["pre_tokenizer"] | {"use_regex": False})
        model.file["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}

    return plant


def normalizer(**spec):
    return lambda model: model.file.update(normalizer=spec)


def template(old, new):
    return lambda model: model.settings.update(chat_template=TEMPLATE.replace(old, new))


def rival_merges(model):
    model.add_entries("xz", "zj")
    model.merges += [["x", "z"], ["z", "j"]]


def swap_rivals(model):
    model.merges[-2:] = model.merges[:-3:-1]


BREAKING = {
    "no merges": ("merges", lambda m: m.merges.clear()),
    "one merge less": ("merges", lambda m: m.merges.pop()),
    "rivals swapped": ("merges", swap_rivals),
    "lower case": ("normalizer", normalizer(type="Lowercase")),
    "NFC": ("normalizer", normalizer(type="NFC")),
    "strip": ("normalizer", normalizer(type="Strip", strip_left=False, strip_right=True)),
    "rare word": ("normalizer", normalizer(type="Replace", pattern={"Regex": "zyx+"}, content="")),
    "rare script": (
        "normalizer",
        normalizer(type="Replace", pattern={"Regex": "[Ⰱ-Ⰵ]"}, content=""),
    ),
    "digits": ("pre_tokenizer", split_by(GPT2_PATTERN.replace(r"\p{N}+", r"\p{N}{1,3}"))),
    "prefix": ("pre_tokenizer", lambda m: m.file["pre_tokenizer"].update(add_prefix_space=True)),
    "start token": ("post_processor", lambda m: m.put_first("<|bos|>", 0)),
    "lstrip": ("special_tokens", lambda m: m.file["added_tokens"][4].update(lstrip=True)),
    "single word": ("special_tokens", lambda m: m.file["added_tokens"][4].update(single_word=True)),
    "entry made a token": ("special_tokens", lambda m: m.add_token("at")),
    "split": ("special_tokens", lambda m: m.settings.update(split_special_tokens=True)),
    "closer": ("chat_template", template("<|end|>\n", "<|end|>")),
    "header": ("chat_template", template(">assistant", ">model")),
    "trim": ("chat_template", template("m.content", "m.content | trim")),
}
HARMLESS = {
    "pattern spelt out": split_by(GPT2_PATTERN),
    "empty normalizer": normalizer(type="Sequence", normalizers=[]),
    "merges that never meet": lambda m: m.merges.insert(0, m.merges.pop(1)),
    "whole words first": lambda m: m.file["model"].update(ignore_merges=True),
    "offsets": lambda m: m.file.update(post_processor=m.file["pre_tokenizer"]),
    "template reworded": template("m.role", "m['role']"),
    "generation block": template("<|start|>", "{% generation %}<|start|>{% endgeneration %}"),
}


def made(*plants):
    model = Model()
    for plant in (rival_merges, *plants):
        plant(model)
    return model


def extend(model):
    model.add_entries("Hw")
    model.merges.append(["H", "w"])
    model.add_token("Hel")


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return made().save(tmp_path_factory.mktemp("old"))


def fed(folder, example):
    reference = AutoTokenizer.from_pretrained(folder)
    if "text" in example:
        return reference.encode(example["text"])
    is_request = example["messages"][-1]["role"] != "assistant"
    return reference.apply_chat_template(example["messages"], add_generation_prompt=is_request)


@pytest.mark.parametrize("name", BREAKING)
def test_a_change_of_ids_fails_with_an_example(old, tmp_path, name):
    part, plant = BREAKING[name]
    done = invoke("diff", old, made(plant).save(tmp_path), "--json")
    (change,) = json.loads(done.stdout)["changed"]
    assert (done.exit_code, change["part"]) == (1, part)
    assert fed(old, change["example"]) != fed(tmp_path, change["example"])


@pytest.mark.parametrize("name", HARMLESS)
def test_a_rewording_passes(old, tmp_path, name):
    result = tokplay.diff(old, made(HARMLESS[name]).save(tmp_path))
    assert result["changed"]
    assert result["verdict"]["answer"] == "yes"
    assert fed(old, {"text": CORPUS}) == fed(tmp_path, {"text": CORPUS})


def test_added_entries_excuse_only_what_they_cause(old, tmp_path):
    new = made(extend, split_by(GPT2_PATTERN)).save(tmp_path / "extended")
    assert fed(old, {"text": "Hello"}) != fed(new, {"text": "Hello"})
    assert tokplay.diff(old, new)["verdict"]["answer"] == "after-training"

    new = made(swap_rivals, extend, split_by(GPT2_PATTERN), BREAKING["NFC"][1]).save(tmp_path)
    result = tokplay.diff(old, new)
    assert result["verdict"]["answer"] == "no"
    blamed = {it["part"]: it["example"]["text"] for it in result["changed"] if "example" in it}
    assert blamed == {"normalizer": "cafe\u0301", "merges": "xzj"}


@pytest.mark.parametrize("keep_marks", [pytest.param(False, marks=pytest.mark.exhaustive), True])
def test_an_extension_passes(old, tmp_path, keep_marks):
    (tmp_path / "a.txt").write_text(udhr("kan")[:3000], "utf-8")
    tokplay.extend(old, tmp_path / "a.txt", tmp_path / "new", add=40, keep_marks=keep_marks)
    result = tokplay.diff(old, tmp_path / "new", corpus=tmp_path / "a.txt")
    assert (result["verdict"]["answer"], result["corpus"]["changed_rows"]) == ("after-training", 1)


def test_a_role_changes_ids_only_through_the_template(tmp_path):
    def other_end(model):
        model.settings["eos_token"] = "<|other|>"

    for plant, answer in [
        (template("", ""), "with-care"),
        (template("<|end|>", "{{ eos_token }}"), "no"),
    ]:
        pair = made(plant).save(tmp_path / "old"), made(plant, other_end).save(tmp_path / "new")
        assert tokplay.diff(*pair)["verdict"]["answer"] == answer


def test_tiktoken_and_the_hub_write_one_gpt2_in_two_ways():
    result = tokplay.diff(tokenizer_json("gpt2"), "tiktoken:r50k_base")
    assert {"model", "pre_tokenizer"} <= {change["part"] for change in result["changed"]}
    assert not [change for change in result["changed"] if "example" in change]


@pytest.mark.parametrize(
    "family",
    [
        it if it in ("bert", "llama2") else pytest.param(it, marks=pytest.mark.exhaustive)
        for it in FOLDER_FAMILIES
    ],
)
def test_an_untouched_copy_has_no_change_on_the_page(family, tmp_path):
    AutoTokenizer.from_pretrained(family_folder(family)).save_pretrained(tmp_path)
    dropped = Codec(read_dropped({it.name: it.read_bytes() for it in tmp_path.iterdir()}))
    found = finish(differences(load_codec(family_folder(family)), dropped))
    assert found["changed"] == []
    assert found["verdict"]["reason"] == "The two tokenizers are the same."


@pytest.mark.exhaustive
@pytest.mark.parametrize("family", ["gpt2", "llama3"])
def test_any_one_merge_of_a_real_vocabulary_is_missed_only_if_it_is_idle(family, tmp_path):
    file = json.loads(tokenizer_json(family).read_bytes())
    merges = file["model"]["merges"]
    before = tokenizers.Tokenizer.from_file(str(tokenizer_json(family)))
    for rank in random.Random(1).sample(range(len(merges)), 6):
        file["model"]["merges"] = merges[:rank] + merges[rank + 1 :]
        (tmp_path / "new.json").write_text(json.dumps(file))
        after = tokenizers.Tokenizer.from_str(json.dumps(file))
        (change,) = tokplay.diff(tokenizer_json(family), tmp_path / "new.json")["changed"]
        entry = before.decoder.decode(["".join(merges[rank]).replace(" ", "")])
        texts = [change["example"]["text"]] if "example" in change else [entry, f"{entry}zq"]
        differs = any(before.encode(it).ids != after.encode(it).ids for it in texts)
        assert differs == ("example" in change)
