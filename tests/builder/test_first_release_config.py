"""Config files of the first release open as they did. The file is what its `tokplay init` wrote."""

import re
from pathlib import Path

import pytest

from tokplay.config import load_config
from tokplay.sources import resolve_sources
from tokplay.sources.source import HubModel, TiktokenEncoding

WRITTEN = Path(__file__).with_name("written_by_first_release.toml")
TOOLS = "tokenize compare explain vocabulary decode batch chat vision languages"
CATALOG = {
    "gpt2": "openai-community/gpt2",
    "bert": "google-bert/bert-base-uncased",
    "t5": "google-t5/t5-small",
    "xlm-roberta": "FacebookAI/xlm-roberta-base",
    "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "florence-2": "facebook/bart-large-cnn",
    "qwen2": "Qwen/Qwen2-7B-Instruct",
    "qwen-vl": "Qwen/Qwen-VL",
    "llama-2": "meta-llama/Llama-2-7b-chat-hf",
    "llama-3": "meta-llama/Meta-Llama-3-8B-Instruct",
    "gemma-2": "google/gemma-2-9b-it",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tokplay.toml"


def locations(config):
    return {source.id: source.location for source in resolve_sources([], config)}


def test_the_starter_as_it_was_written():
    assert list(locations(load_config(WRITTEN))) == ["gpt2", "bert"]


def test_the_starter_with_every_suggestion_turned_on(path):
    (path.parent / "templates").mkdir()
    (path.parent / "extra.css").touch()
    path.write_text(re.sub(r"(?m)^# (\w+ = |\[\[)", r"\1", WRITTEN.read_text()))
    config = load_config(path)
    assert (config.default, config.accent, config.tools) == ("gpt2", "#0b6e99", TOOLS.split())
    assert config.example[0].title == "Greeting"
    assert config.tokenizer[3].roles == {"pad": "[PAD]"}
    found = locations(config)
    assert found["roberta"] == HubModel("FacebookAI/roberta-base", "main")
    assert found["mine"] == path.parent / "vocab/tokenizer.json"


def test_every_source_means_what_it_did(path):
    (path.parent / "clip").mkdir()
    (path.parent / "clip/vocab.json").touch()
    names = [*CATALOG, "o200k", "cl100k", "tiktoken:p50k_base", "clip"]
    path.write_text("".join(f'[[tokenizer]]\nsource = "{name}"\n' for name in names))
    assert locations(load_config(path)) == {
        **{name: HubModel(repository, None) for name, repository in CATALOG.items()},
        "o200k": TiktokenEncoding("o200k_base"),
        "cl100k": TiktokenEncoding("cl100k_base"),
        "p50k_base": TiktokenEncoding("p50k_base"),
        "clip": path.parent / "clip",
    }
