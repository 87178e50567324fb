"""Files and folders as people have them."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import tiktoken
import tokenizers
import transformers
from huggingface_hub import hf_hub_download
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

import tokplay
from tests.support.codecs import load_codec, public
from tests.support.commands import invoke
from tests.support.families import export_job
from tests.support.samples import (
    HTML_PAGE,
    LFS_POINTER,
    SAVED_AS,
    small_bpe,
    small_json,
    small_ranks,
)
from tests.support.vocabularies import family_folder, ranks_file, small_tekken
from tokplay import TokplayError
from tokplay.config import load_config
from tokplay.sources import SourceUnavailableError, resolve_sources
from tokplay_core.formats.dropped import read_dropped

TEXT = "hi hi é<fin>"
EXPECTED = small_bpe().encode(TEXT).ids
CONFIG = json.dumps({"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": "<fin>"}, indent=1)
BROKEN_MERGE = {**json.loads(small_json())["model"], "merges": [["h", "absent"]]}
BAD_FILES = {
    "Git LFS pointer": LFS_POINTER,
    "HTML page": HTML_PAGE,
    "cut off": small_json()[:2000],
    "empty": "",
    "absent": small_json(model=BROKEN_MERGE),
}


def write(path, content):
    path = Path(path)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def load(**table):
    return public(export_job(**table).export().tokenizer())


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_are_read_however_they_were_saved(form):
    save = SAVED_AS[form]
    assert tokplay.load(write("Mön tok.JSON", save(small_json()))).encode(TEXT)["ids"] == EXPECTED

    write("a folder/Tokenizer.JSON", save(small_json()))
    write("a folder/tokenizer_config.json", save(CONFIG))
    folder = tokplay.load("a folder")
    assert folder.encode(TEXT)["ids"] == EXPECTED
    assert folder.info()["roles"]["eos"]["token"] == "<fin>"

    ranks = load(source=write("R é.TIKTOKEN", save(small_ranks())), pattern=r" ?\w+")
    assert ranks.encode("hi hi")["ids"] == [256, 257]


@pytest.mark.parametrize("name", ["vocab", "a.txt", "tokenizer.model", "tokenizer_config.json"])
def test_a_file_is_known_by_its_content_under_any_name(name):
    assert load(source=write(name, small_json())).encode(TEXT)["ids"] == EXPECTED
    assert load(source=write(name, small_ranks()), pattern=".+").encode("hi")["ids"] == [256]


def test_a_sentencepiece_model_works_alone_under_any_name():
    model = family_folder("sentencepiece") / "tokenizer.model"
    expected = transformers.AutoTokenizer.from_pretrained(model.parent)(TEXT)["input_ids"]
    write("only/Mine.MODEL", model.read_bytes())
    assert load(source="only").encode(TEXT)["ids"] == expected
    with pytest.raises(TokplayError, match=r"cut\.model is cut off"):
        tokplay.load(write("cut.model", model.read_bytes()[:100_001]))


def test_a_folder_with_only_vocab_txt_and_its_config():
    shutil.copytree(family_folder("bert"), "old", ignore=shutil.ignore_patterns("tokenizer.json"))
    expected = transformers.AutoTokenizer.from_pretrained("old")(TEXT)["input_ids"]
    write("old/vocab.txt", SAVED_AS["UTF-16"](Path("old/vocab.txt").read_text("utf-8")))
    assert load(source="old").encode(TEXT)["ids"] == expected
    write("old/vocab.txt", LFS_POINTER)
    with pytest.raises(TokplayError, match=r"vocab\.txt is a Git LFS pointer"):
        tokplay.load("old")


@pytest.mark.parametrize("cause", BAD_FILES)
@pytest.mark.parametrize("source", ["model/tokenizer.json", "model"])
def test_a_bad_tokenizer_json_is_named_alone_or_in_its_folder(source, cause):
    write("model/tokenizer.json", BAD_FILES[cause])
    write("model/tokenizer_config.json", CONFIG)
    with pytest.raises(TokplayError, match=cause):
        tokplay.load(source)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("tokenizer_config.json", CONFIG, {}, "tokenizer.json"),
        ("tokenizer_config.json", '{"model_max_length": 1024}', {}, "holds settings"),
        ("model.gguf", b"GGUF\3\0\0\0", {}, "cut off inside its header"),
        ("vocab.json", '{"a": 0}', {}, "Add its merges.txt"),
        ("model.safetensors", b'\x10\0\0\0\0\0\0\0{"a', {}, "weights"),
        ("tokenizer.model", LFS_POINTER, {}, "Git LFS pointer"),
        ("qwen.tiktoken", LFS_POINTER, {"preset": "qwen-vl"}, "Git LFS pointer"),
        ("r.txt", HTML_PAGE, {"pattern": "."}, "HTML page"),
        ("r.tiktoken", small_ranks(), {}, "pattern = "),
        ("r.tiktoken", small_ranks(), {"pattern": "(a"}, "(a"),
        ("r.tiktoken", small_ranks()[:-6], {"pattern": "."}, "cut off"),
        ("r.tiktoken", small_ranks(), {"preset": "florence-2"}, "preset does not apply"),
        ("r.tiktoken", small_ranks(), {"preset": "qwen-vl", "tags": {"img": "x"}}, '"<img>"?'),
        ("r.tiktoken", small_ranks()[:20], {"pattern": "."}, "no rank for the byte 0x03"),
        ("vocab.txt", "[PAD]\n[UNK]\n", {}, "Give the model's folder"),
        ("a.json", small_json(), {"preset": "qwen-vl"}, "needs qwen.tiktoken"),
        ("a.json", small_json(), {"pattern": "."}, "pattern does not apply"),
        ("a.json", small_json(), {"roles": {"pad": "<no>"}}, 'roles.pad: "<no>" is not in'),
        ("a.json", small_json(normalizer={"type": "Rot13"}), {}, "Rot13"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named(name, content, options, message):
    with pytest.raises(TokplayError, match=re.escape(message)):
        load(source=write(name, content), **options)


def test_a_missing_file_gets_its_path_and_a_pointer_to_train(project):
    with pytest.raises(SourceUnavailableError, match=rf"{project}/vocab/kn\.json.*tokplay train"):
        tokplay.load("vocab/kn.json")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["config.json"], "must hold a tokenizer.json"),
        (["config.json", "other.model"], "found no vocabulary"),
        (["vocab.txt"], "is a model's config.json"),
    ],
)
def test_an_incomplete_folder_is_refused(names, message):
    for name in names:
        write(f"model/{name}", '{"model_type": "bert"}')
    with pytest.raises(TokplayError, match=message):
        tokplay.load("model")


def test_a_huge_file_is_refused_unread():
    with Path("huge.json").open("wb") as file:
        file.truncate(50_000_000_000)
    with pytest.raises(TokplayError, match="200 MB"):
        tokplay.load("huge.json")


def test_a_tokenizer_written_in_python_is_refused_by_name():
    write("speech/vocab.json", '{"<pad>": 0, "<s>": 1, "</s>": 2, "<unk>": 3, "|": 4}')
    write("speech/tokenizer_config.json", '{"tokenizer_class": "Wav2Vec2CTCTokenizer"}')
    with pytest.raises(TokplayError, match="Wav2Vec2CTCTokenizer"):
        tokplay.load("speech")


def test_roles_are_conventional_unless_the_config_sets_them():
    file = write("a.json", small_json())
    assert load(source=file).info()["roles"]["pad"]["token"] == "[PAD]"
    assert load(source=file, roles={"pad": "<fin>"}).info()["roles"]["pad"]["token"] == "<fin>"


@pytest.mark.parametrize("source", ["model/tokenizer.json", "model"])
def test_stored_padding_truncation_and_dropout_are_off_with_a_note(source):
    tokenizer = small_bpe()
    tokenizer.enable_padding(length=128)
    tokenizer.enable_truncation(2)
    tokenizer.model.dropout = 0.9
    write("model/tokenizer.json", tokenizer.to_str())
    loaded = tokplay.load(source)
    assert loaded.encode(TEXT)["ids"] == EXPECTED
    notes = " ".join(loaded.info()["notes"]).lower()
    assert all(word in notes for word in ("padding", "truncation", "dropout"))


def test_split_special_tokens_and_named_templates_come_from_the_folder():
    write("model/tokenizer.json", small_json())
    write("model/tokenizer_config.json", CONFIG.replace("{", '{"split_special_tokens": true,'))
    write("model/chat_template.jinja", "{{ messages[0].content }}{{ eos_token }}")
    write("model/additional_chat_templates/tool_use.jinja", "{{ tools | length }} tool")
    library, loaded = transformers.AutoTokenizer.from_pretrained("model"), tokplay.load("model")
    assert loaded.encode(TEXT)["ids"] == library(TEXT)["input_ids"] != EXPECTED
    messages = [{"role": "user", "content": "hi"}]
    for tools in (None, [{"name": "clock"}]):
        expected = library.apply_chat_template(messages, tools=tools)["input_ids"]
        assert loaded.chat(messages, tools=tools)["ids"] == expected


def test_a_folders_own_code_runs_only_where_the_config_trusts_it(project, monkeypatch):
    monkeypatch.setattr(transformers.dynamic_module_utils, "HF_MODULES_CACHE", str(project / "mod"))
    ran = project / "ran"
    write("model/tokenizer.json", small_json())
    config = {"tokenizer_class": "Own", "auto_map": {"AutoTokenizer": [None, "own.Own"]}}
    write("model/tokenizer_config.json", json.dumps(config))
    write(
        "model/own.py",
        "from transformers import TokenizersBackend\n"
        f"open({str(ran)!r}, 'w').close()\n"
        "class Own(TokenizersBackend): pass\n",
    )
    with pytest.raises(TokplayError, match="trust_remote_code = true"):
        load(source="model")
    write("tokplay.toml", '[[tokenizer]]\nid = "gpt2"\nsource = "model"\ntrust_remote_code = true')
    write("a.txt", TEXT)
    for command in ("count gpt2 a.txt", "encode gpt2 hi", "check gpt2", "diff gpt2 gpt2", "verify"):
        refused = invoke(*command.split())
        assert (refused.exit_code, "add -c tokplay.toml" in refused.stderr) == (1, True)
    with pytest.raises(TokplayError, match="only a config that you name"):
        tokplay.load("gpt2")
    assert not ran.exists()
    assert resolve_sources([], load_config(for_site=True))[0].options.trust_remote_code
    assert tokplay.load("gpt2", config="tokplay.toml").encode(TEXT)["ids"] == EXPECTED
    assert ran.exists()


@pytest.mark.parametrize("source", ["model", "model/vocab.json", "model/merges.txt"])
def test_vocab_json_and_merges_need_no_config(source):
    Path("model").mkdir()
    library = tokenizers.ByteLevelBPETokenizer(*small_bpe().model.save("model"))
    loaded = tokplay.load(source)
    assert loaded.encode(TEXT)["ids"] == library.encode(TEXT).ids
    assert "assumed" in loaded.info()["notes"][0]


@pytest.mark.parametrize("source", ["model", "model/vocab.txt"])
def test_vocab_txt_needs_no_config(source):
    file = write("model/vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\nhi\ne\n##i\nh\n")
    loaded = tokplay.load(source)
    assert (
        loaded.encode("Hi É")["ids"] == tokenizers.BertWordPieceTokenizer(file).encode("Hi É").ids
    )
    assert "assumed" in loaded.info()["notes"][0]


@pytest.mark.parametrize("source", ["model", "model/tekken.json"])
def test_tekken_equals_mistrals_library_without_needing_it(source, monkeypatch):
    file = write("model/tekken.json", json.dumps(small_tekken()))
    write("model/config.json", '{"model_type": "mistral", "vocab_size": 3500}')
    expected = Tekkenizer.from_file(file).encode("[INST]The é", bos=True, eos=False)
    monkeypatch.setitem(sys.modules, "mistral_common", None)
    assert tokplay.load(source).encode("[INST]The é")["ids"] == expected


@pytest.mark.parametrize("stated", ["LlamaTokenizerFast", "MistralCommonBackend"])
def test_a_mistral_folder_is_the_same_though_mistral_common_is_installed(stated):
    write("model/tekken.json", json.dumps(small_tekken()))
    write("model/config.json", '{"model_type": "mistral"}')
    write("model/tokenizer_config.json", json.dumps({"tokenizer_class": stated}))
    write("model/tokenizer.json", small_json())
    assert tokplay.load("model").encode(TEXT)["ids"] == EXPECTED

    Path("model/tokenizer.json").unlink()
    expected = Tekkenizer.from_file("model/tekken.json").encode("The é", bos=False, eos=False)
    loaded = tokplay.load("model")
    assert loaded.encode("The é")["ids"] == expected
    assert not loaded.info()["hasChatTemplate"]


@pytest.mark.parametrize("source", ["model", "model/tiktoken.model"])
def test_well_known_ranks_need_no_pattern(source):
    write("model/tiktoken.model", ranks_file("r50k_base").read_bytes())
    loaded, text = tokplay.load(source, verify=False), "It's 12345<|endoftext|>"
    expected = tiktoken.get_encoding("r50k_base").encode(text, allowed_special="all")
    assert loaded.encode(text)["ids"] == expected
    assert "r50k_base" in loaded.info()["notes"][0]


def test_special_tokens_may_share_an_id():
    special = {"<|first|>": 300, "<|second one|>": 300, "<|b|>": 301}
    job = export_job(source=write("r", small_ranks()), pattern=r"\w+|\W", special_tokens=special)
    loaded = job.run(["a<|second one|> <|first|>b"], verify=True).tokenizer()
    assert loaded.decode([300]) == job.reference.encoding.decode([300])


def test_a_config_that_transformers_rejects_points_to_the_tokenizer_json():
    write("model/tokenizer.json", small_json())
    write("model/config.json", '{"model_type": "llama", "hidden_size": "large"}')
    with pytest.raises(TokplayError, match=r"cannot load .* give .*model/tokenizer\.json"):
        tokplay.load("model")


def test_a_subfolder_is_suggested_and_used():
    Path("pipeline").mkdir()
    write("pipeline/tokenizer/tokenizer.json", small_json())
    with pytest.raises(TokplayError, match='subfolder = "tokenizer"'):
        tokplay.load("pipeline")
    assert load(source="pipeline", subfolder="tokenizer/").encode(TEXT)["ids"] == EXPECTED


def test_the_models_length_inputs_size_and_processors_template_are_exported():
    write("model/tokenizer.json", small_json())
    assert "model_max_length" not in load_codec("model").settings
    write("model/tokenizer_config.json", '{"model_max_length": 77, "eos_token": "<fin>"}')
    write("model/config.json", '{"text_config": {"vocab_size": 300}}')
    write("model/chat_template.json", '{"chat_template": "{{ messages[0].content + eos_token }}"}')
    loaded, settings = tokplay.load("model"), load_codec("model").settings
    assert (loaded.info()["modelMaxLength"], settings["model_vocab_size"]) == (77, 300)
    assert settings["model_input_names"] == ["input_ids", "attention_mask"]
    assert loaded.chat([{"role": "user", "content": "hi hi é"}])["ids"] == EXPECTED


def test_a_sentence_transformers_own_limit_counts():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    folder = Path(hf_hub_download(name, "sentence_bert_config.json")).parent
    stated = json.loads((folder / "sentence_bert_config.json").read_text())["max_seq_length"]
    assert tokplay.load(name, verify=False).max_length == stated == 256
    dropped = ["tokenizer.json", "tokenizer_config.json", "sentence_bert_config.json"]
    export = read_dropped({file: (folder / file).read_bytes() for file in dropped})
    assert export["settings"]["model_max_length"] == stated
