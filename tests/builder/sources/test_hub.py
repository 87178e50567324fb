"""The hub and its faults, on a mock."""

import json
import shutil
import threading
from email.utils import formatdate
from pathlib import Path

import pytest
import transformers

import tokplay
from tests.support.codecs import public
from tests.support.commands import invoke
from tests.support.mock_hub import TOKEN
from tests.support.samples import small_bpe, small_json, small_ranks
from tests.support.vocabularies import small_tekken
from tokplay import TokplayError
from tokplay.config import Config, TokenizerEntry
from tokplay.exporting import export_source
from tokplay.sources import hub_requests, resolve_sources
from tokplay.sources.catalog import catalog
from tokplay.support.cache import cache_dir

FILES = {"tokenizer.json": small_json(), "tokenizer_config.json": "{}"}
OTHER = small_bpe([("h", "o")])
CHAT = [{"role": "user", "content": "hi"}]
TEMPLATES = {
    "config.json": '{"model_type": "llama"}',
    "chat_template.jinja": "default",
    "additional_chat_templates/tool_use.jinja": "with tools",
    "model.safetensors": "never downloaded",
}


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(hub_requests, "sleep", waits.append)
    return waits


def export(source="org/model", refresh=False, **keys):
    (resolved,) = resolve_sources([], Config(tokenizer=[TokenizerEntry(source=source, **keys)]))
    return export_source(resolved, refresh=refresh, verify=False)


def revision(**options):
    return export(**options).info["reference"]["revision"]


def leave_as_transformers_does(hub, tmp_path):
    references = tmp_path / "hub/hub/models--org--model/refs"
    references.mkdir(exist_ok=True)
    (references / "main").write_text(hub.branches["org/model", "main"])


def test_the_hub_is_asked_again_only_on_refresh(hub):
    first = hub.push("org/model", FILES)
    assert revision() == first
    hub.requests.clear()
    assert export(refresh=True).reused
    assert hub.requests == ["/api/models/org/model"]

    second = hub.push("org/model", {"tokenizer.json": OTHER.to_str()})
    hub.requests.clear()
    assert revision(roles={"eos": "<fin>"}) == first
    assert not hub.requests
    assert revision(refresh=True) == second


def test_a_revision_is_honoured(hub):
    hub.push("org/model", FILES)
    hub.push("org/model", {"tokenizer.json": OTHER.to_str()}, branch="old")
    assert public(export(revision="old").tokenizer()).encode("ho")["ids"] == OTHER.encode("ho").ids


def test_what_the_hub_lacks_is_named(hub):
    hub.push("org/model", {"model.gguf": "weights"})
    lines = invoke("verify", "gtp2", "org/absent", "a=org/model@v9", "b=org/model").stdout
    lines = lines.splitlines()
    assert 'Did you mean "gpt2"?' in lines[0]
    assert "for a private model, set HF_TOKEN" in lines[1]
    assert 'no revision "v9"' in lines[2]
    assert "such as org/model/model.gguf" in lines[3]


def test_every_hub_name_in_the_catalog_is_fetched_by_its_id(hub):
    for name, entry in catalog().items():
        if "/" in entry.source and not entry.preset:
            commit = hub.push(entry.source, FILES | {"NOTICE": name})
            assert revision(source=name) == commit


def test_a_subfolder_is_suggested_and_used(hub):
    files = {"tokenizer/tokenizer.json": small_json(), "tokenizer_2/tokenizer.json": OTHER.to_str()}
    hub.push("org/model", {**files, "LICENSE.md": "Terms", "unet/config.json": "{}"})
    with pytest.raises(TokplayError, match=r'subfolder = "tokenizer".*more in tokenizer_2'):
        export()
    first, second = export(subfolder="tokenizer"), export(subfolder="tokenizer_2")
    assert public(first.tokenizer()).encode("hi ho")["ids"] == small_bpe().encode("hi ho").ids
    assert public(second.tokenizer()).encode("hi ho")["ids"] == OTHER.encode("hi ho").ids
    assert second.terms.files == {"LICENSE.md": b"Terms"}


@pytest.mark.parametrize("config", [{}, {"config.json": '{"model_type": "llama"}'}])
def test_a_repository_with_only_ranks_equals_transformers(hub, config):
    files = {"tiktoken.model": small_ranks(), **config}
    if config:
        files["tokenizer_config.json"] = '{"tokenizer_class": "PreTrainedTokenizerFast"}'
    hub.push("org/model", files)
    for name, text in files.items():
        Path(name).write_text(text)
    expected = transformers.AutoTokenizer.from_pretrained(Path.cwd())("hi hi!")["input_ids"]
    loaded = tokplay.load("org/model")
    assert loaded.encode("hi hi!")["ids"] == expected
    assert "assumes" in loaded.info()["notes"][0]


def test_a_repository_with_only_tekken(hub):
    hub.push("org/model", {"tekken.json": json.dumps(small_tekken()), "params.json": "{}"})
    assert tokplay.load("org/model").info()["vocabSize"] == 3500


def test_transformers_still_knows_a_repository_by_its_name(hub):
    config = {"tokenizer_config.json": '{"tokenizer_class": "XLMRobertaTokenizer"}'}
    hub.push("naver-clova-ix/donut-base", {**FILES, **config, "config.json": "{}"})
    loaded = export("naver-clova-ix/donut-base").tokenizer()
    assert public(loaded).encode("hi hi")["ids"] == small_bpe().encode("hi hi").ids


def test_a_token_without_gated_access_is_named(hub, monkeypatch):
    hub.push("org/model", FILES)
    hub.fail("/resolve/", 403, times=9)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    with pytest.raises(TokplayError, match=r"HTTP 403\)\. HF_TOKEN has no access.* read gated"):
        export()


@pytest.mark.parametrize("part", ["/api/", "HEAD /org"])
def test_a_rate_limit_is_waited_out(hub, waits, part):
    commit = hub.push("org/model", FILES)
    hub.fail(part, 429, Retry_After="7")
    hub.fail(part, 429, RateLimit='"api";r=0;t=55')
    hub.fail(part, 429, Retry_After=formatdate(0, usegmt=True))
    assert revision() == commit
    assert waits == [7, 55, 0]


@pytest.mark.parametrize("part", ["/api/", "/resolve/"])
def test_a_long_rate_limit_falls_back_to_the_cached_commit(hub, waits, capsys, part):
    first = hub.push("org/model", FILES)
    export()
    hub.push("org/model", {"tokenizer.json": OTHER.to_str()})
    hub.push("org/new", FILES)
    hub.fail(part, 429, times=9, Retry_After="3600")
    assert revision(refresh=True) == first
    warning = capsys.readouterr().err
    assert f"at commit {first[:7]}" in warning
    assert "HF_TOKEN" in warning
    with pytest.raises(TokplayError, match=r"HTTP 429.*without HF_TOKEN"):
        export("org/new")
    assert not waits


def test_named_templates_survive_a_download_without_the_weights(hub):
    hub.push("org/model", FILES | TEMPLATES)
    assert public(export().tokenizer()).chat(CHAT, tools=[{"name": "f"}])["text"] == "with tools"


def test_a_part_of_a_download_never_stands_in_for_the_whole(hub, tmp_path):
    commit = hub.push("org/model", FILES | TEMPLATES)
    export()
    leave_as_transformers_does(hub, tmp_path)
    for kind in ("snapshots", "exports"):
        shutil.rmtree(cache_dir() / kind)
    templates = (
        tmp_path / f"hub/hub/models--org--model/snapshots/{commit}/additional_chat_templates"
    )
    shutil.rmtree(templates)
    hub.fail("/api/", 503)
    with pytest.raises(TokplayError, match="HTTP 503"):
        export()
    assert public(export().tokenizer()).chat(CHAT, tools=[{"name": "f"}])["text"] == "with tools"


def test_with_no_network_the_hubs_own_cache_serves_or_the_message_says_so(hub, tmp_path, capsys):
    hub.push("org/model", FILES)
    online = export()
    leave_as_transformers_does(hub, tmp_path)
    shutil.rmtree(cache_dir())
    hub.stop()
    assert export().data == online.data
    assert "comes from its local cache" in capsys.readouterr().err
    with pytest.raises(TokplayError, match="Check the network"):
        export("org/other")


def test_a_damaged_download_is_noticed_by_its_sum(hub):
    hub.push("org/model", {"tokenizer.json": small_json()})
    damaged = small_json().replace("<fin>", "<fim>")
    hub.fail("GET /org", damaged, times=2)
    with pytest.raises(TokplayError, match=r"tokenizer\.json is damaged"):
        export()
    assert export().tokenizer().token_to_id("<fin>") == small_bpe().token_to_id("<fin>")


def test_without_sums_refresh_replaces_a_damaged_download_and_its_export(hub):
    hub.states_sums = False
    hub.push("org/model", {"tokenizer.json": small_json()})
    hub.fail("GET /org", small_json().replace("<fin>", "<fim>"))
    assert export().tokenizer().token_to_id("<fin>") is None
    assert export(refresh=True).tokenizer().token_to_id("<fin>") is not None
    assert export().tokenizer().token_to_id("<fin>") is not None


def test_skipped_sources_are_asked_for_together_and_get_a_short_line(hub, runtime, monkeypatch):
    names = ["qwen2", "qwen3", "deepseek-v3", "gpt-oss"]
    together = threading.Barrier(len(names), timeout=4)
    monkeypatch.setattr(hub, "take_fault", lambda _: (together.wait(), 503, {}))
    Path("own.json").write_text(small_json(), "utf-8")
    tables = [f'[[tokenizer]]\nsource = "{name}"\noptional = true\n' for name in names]
    own = 'tools = ["tokenize"]\n[[tokenizer]]\nsource = "own.json"\n'
    Path("tokplay.toml").write_text("".join([own, *tables]))
    lines = invoke("build").stdout.splitlines()
    assert [line.split()[0] for line in lines if "skipped: " in line and "503" in line] == names
    assert max(map(len, lines)) <= 100
