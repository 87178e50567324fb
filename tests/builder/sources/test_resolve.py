import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokplay import TokplayError
from tokplay.config import load_config
from tokplay.sources import resolve_sources
from tokplay.sources.names import maker_of, models_of
from tokplay.sources.source import HubModel, TiktokenEncoding
from tokplay.support.ids import derive_id, id_problem, portable_name


def resolve(*arguments, config=""):
    Path("tokplay.toml").write_text(config, "utf-8")
    return resolve_sources(arguments, load_config())


def table(**keys):
    return "[[tokenizer]]\n" + "".join(f"{key} = {value!r}\n" for key, value in keys.items())


def test_with_nothing_named_the_default_set_is_built():
    sources = resolve()
    needed = ["gpt2", "bert", "t5", "xlm-roberta", "smollm2", "smolvlm", "florence-2", "kannada"]
    assert [source.id for source in sources] == [
        *needed,
        "qwen2",
        "o200k",
        "qwen3",
        "qwen2.5-vl",
        "qwen3-vl",
        "deepseek-v3",
        "gpt-oss",
    ]
    assert [source.id for source in sources if not source.optional] == needed


@pytest.mark.parametrize(
    ("argument", "expected_id", "location"),
    [
        ("gpt2", "gpt2", HubModel("openai-community/gpt2", None)),
        ("bert@v1", "bert", HubModel("google-bert/bert-base-uncased", "v1")),
        ("o200k", "o200k", TiktokenEncoding("o200k_base")),
        ("tiktoken:p50k_base", "p50k_base", TiktokenEncoding("p50k_base")),
        ("gpt-4o", "gpt-4o", TiktokenEncoding("o200k_base")),
        ("GPT-5.1-mini", "gpt-5.1-mini", TiktokenEncoding("o200k_base")),
        ("o3", "o3", TiktokenEncoding("o200k_base")),
        ("ft:gpt-4:me", "ft-gpt-4-me", TiktokenEncoding("cl100k_base")),
        ("gpt-oss-20b", "gpt-oss-20b", TiktokenEncoding("o200k_harmony")),
        ("gpt-4", "gpt-4", Path("gpt-4")),
        ("gpt-5.json", "gpt-5", Path("gpt-5.json")),
        ("gpt-5-fans/model", "model", HubModel("gpt-5-fans/model", None)),
        ("gpt-oss", "gpt-oss", HubModel("openai/gpt-oss-20b", None)),
        ("llama-3.1", "llama-3.1", HubModel("meta-llama/Llama-3.1-8B-Instruct", None)),
        ("Qwen/Qwen2.5-7B", "qwen2.5-7b", HubModel("Qwen/Qwen2.5-7B", None)),
        ("q=Qwen/Qwen3@refs/pr/4", "q", HubModel("Qwen/Qwen3", "refs/pr/4")),
        ("distilgpt2", "distilgpt2", HubModel("distilgpt2", None)),
        ("./gpt2", "gpt2", Path("gpt2")),
        ("org/Model-1.5/", "model-1.5", Path("org/Model-1.5")),
        ("org/Model-1.5", "model-1.5", Path("org/Model-1.5")),
        ("lr=3.json", "lr-3", Path("lr=3.json")),
        ("own=lr=3.json", "own", Path("lr=3.json")),
        ("vocab/Mön ಕನ್ನಡ.JSON", "mön-ಕನ್ನಡ", Path("vocab/Mön ಕನ್ನಡ.JSON")),
        ("vocab/absent.json", "absent", Path("vocab/absent.json")),
    ],
)
def test_each_kind_of_source(project, argument, expected_id, location):
    for folder in ("gpt2", "gpt-4", "org/Model-1.5"):
        Path(folder).mkdir(parents=True)
    Path("lr=3.json").touch()
    (source,) = resolve(argument)
    assert source.id == expected_id
    assert source.location == (project / location if isinstance(location, Path) else location)


def test_an_id_in_the_config_comes_first_and_is_not_optional_when_named():
    config = table(id="gpt2", source="bert") + "optional = true"
    (named,), (listed,) = resolve("gpt2", config=config), resolve(config=config)
    assert named.location == HubModel("google-bert/bert-base-uncased", None)
    assert (named.optional, listed.optional) == (False, True)
    assert not resolve("qwen2")[0].optional


def test_a_configs_sources_are_relative_to_it(project):
    (project / "docs").mkdir()
    (project / "docs/site.toml").write_text(table(source="../vocab/a.json"))
    (source,) = resolve_sources([], load_config(Path("docs/site.toml")))
    assert source.local_paths == [project / "vocab/a.json"]


@pytest.mark.parametrize(
    ("arguments", "config", "message"),
    [
        ([], table(source="gpt2") + table(id="GPT2", source="bert"), 'Duplicate id "GPT2"'),
        (["a/tokenizer.json", "b/tokenizer.json"], "", "ID=SOURCE"),
        ([], 'default = "brt"', 'Did you mean "bert"?'),
        (["../../up=gpt2"], "", "cannot be an id"),
        (["..=gpt2"], "", "cannot be an id"),
        (["x" * 200 + "=gpt2"], "", "longer than"),
        (["x="], "", "cannot be empty"),
        (["https://huggingface.co/a/b/tree/main"], "", "Write its hub id: a/b"),
        (["o200k@main"], "", "cannot have a revision"),
        ([], table(source="gpt2@a", revision="b"), "Keep one of the two"),
    ],
)
def test_a_mistake_is_named(arguments, config, message):
    with pytest.raises(TokplayError, match=re.escape(message)):
        resolve(*arguments, config=config)


@given(st.text() | st.text("./\\:-\0 a"))
def test_a_derived_id_is_one_tame_file_name(name):
    derived = derive_id(name)
    assert id_problem(derived) is None
    assert not re.search(r'^\.|[/\\:\0\s<>"?#%]', derived)


def test_a_misspelt_model_gets_the_model_and_not_gpt2():
    assert resolve("gpt4o")[0].hint == ' Did you mean "gpt-4o"?'


def test_the_picker_gets_makers_and_model_names():
    sources = resolve("o200k", "tiktoken:cl100k_base", "meta-llama/New", "someone/own", "a.json")
    assert list(map(maker_of, sources)) == ["OpenAI", "OpenAI", "Meta", "someone", None]
    o200k, cl100k, *_ = map(models_of, sources)
    assert {"gpt-4o", "gpt-5", "o3", "gpt-4.5"} <= set(o200k)
    assert "gpt-4" in set(cl100k) - set(o200k)


def test_no_file_gets_the_name_of_a_windows_device():
    names = ["con", "NUL.v2", "com1", "console"]
    assert list(map(portable_name, names)) == ["_con", "_NUL.v2", "_com1", "console"]


@pytest.mark.parametrize("name", ["bert", "roberta"])
def test_a_catalog_name_comes_before_a_folder_and_says_so(project, capsys, name):
    Path(name).mkdir()
    assert isinstance(resolve(name)[0].location, HubModel)
    assert capsys.readouterr().err == ""
    Path(name, "tokenizer.json").touch()
    assert isinstance(resolve(name)[0].location, HubModel)
    assert f"write ./{name}" in capsys.readouterr().err
    assert resolve(f"./{name}")[0].location == project / name


@pytest.mark.parametrize(
    ("name", "keys", "is_said"),
    [
        ("gpt2", {"source": "bert"}, True),
        ("gpt2", {"source": "gpt2", "revision": "old"}, True),
        ("gpt-4o", {"source": "./mine"}, True),
        ("gpt2", {"source": "openai-community/gpt2", "name": "Old"}, False),
        ("mine", {"source": "bert"}, False),
    ],
)
def test_a_found_config_that_changes_a_known_name_is_named(capsys, name, keys, is_said):
    resolve(name, config=table(id=name, **keys))
    assert ("tokplay.toml defines it" in capsys.readouterr().err) == is_said
    resolve_sources([name], load_config(Path("tokplay.toml")))
    assert capsys.readouterr().err == ""
