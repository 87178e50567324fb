"""The hub and tiktoken's download, on mocks. Each run is a process with its own environment."""

import json
import os
import socket
from pathlib import Path

import pytest

from tests.support.commands import imported_by, invoke, run
from tests.support.mock_hub import TOKEN, MockHub
from tests.support.samples import small_bpe, small_json
from tests.support.sites import read_folder, read_manifest
from tokplay.cache import cache_dir

USUAL_CACHE = cache_dir()
# With this preset only `tokenizers` is loaded, which keeps a run short.
QUICK = '[[tokenizer]]\nid = "quick"\nsource = "org/model"\npreset = "florence-2"\n'


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = MockHub()
    for name in ("HF_TOKEN", "HF_HUB_CACHE", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    yield hub
    hub.stop()


@pytest.fixture
def silent_url():
    """A server that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def runtime():
    """Lend the test's empty cache the runtime, which is slow to fetch and compile."""
    cache_dir().mkdir()
    for kind in ("packages", "bytecode"):
        (USUAL_CACHE / kind).mkdir(parents=True, exist_ok=True)
        (cache_dir() / kind).symlink_to(USUAL_CACHE / kind)


def failure(*arguments, **environment):
    done = run(*arguments, **environment)
    assert done.returncode == 1
    return done.stderr


def test_a_gated_model_needs_a_token_which_stays_out_of_the_site(hub, runtime, tmp_path):
    files = {"tokenizer.json": small_json(), "LICENSE": "Terms", "USE_POLICY.md": "Policy"}
    commit = hub.push("meta-llama/Llama-2-7b-chat-hf", {**files, "model.safetensors": "weights"})
    hub.gated.add("meta-llama/Llama-2-7b-chat-hf")
    message = failure("build", "llama-2")
    assert f"Accept its licence at {hub.url}/meta-llama/Llama-2-7b-chat-hf" in message
    assert "set HF_TOKEN" in message
    assert not Path("site").exists()

    built = run("build", "llama-2", HF_TOKEN=TOKEN)
    assert built.returncode == 0, built.stderr
    site = read_folder(Path("site"))
    (entry,) = read_manifest(Path("site"))["tokenizers"]
    assert entry["info"]["reference"]["revision"] == commit
    licences = {licence["name"]: site[licence["path"]] for licence in entry["licences"]}
    assert (licences["LICENSE"], licences["USE_POLICY.md"]) == (b"Terms", b"Policy")
    assert b"Meta Platforms" in licences["NOTICE.txt"]
    for private in (TOKEN, str(tmp_path)):
        assert not [name for name, data in site.items() if private.encode() in data]
    assert not [path for path in hub.requests if "safetensors" in path]

    hub.requests.clear()
    assert not imported_by("build", "llama-2") & {"transformers", "huggingface_hub", "tokenizers"}
    assert not hub.requests
    assert read_folder(Path("site")) == site


def test_the_hub_is_asked_again_only_on_refresh(hub, runtime):
    def built_revision(*options):
        assert run("build", *options).returncode == 0
        return read_manifest(Path("site"))["tokenizers"][0]["info"]["reference"]["revision"]

    Path("tokplay.toml").write_text(QUICK)
    first = hub.push("org/model", {"tokenizer.json": small_json()})
    assert built_revision() == first
    second = hub.push("org/model", {"tokenizer.json": small_bpe([("h", "o")]).to_str()})
    hub.requests.clear()
    Path("tokplay.toml").write_text(QUICK + '[[example]]\ntitle = "New"\ntext = "to verify"')
    assert built_revision() == first
    assert not hub.requests
    assert built_revision("--refresh") == second


def test_a_revision_is_honoured(hub):
    old = small_bpe([("h", "o")])
    hub.push("org/model", {"tokenizer.json": small_json()})
    hub.push("org/model", {"tokenizer.json": old.to_str()}, branch="old")
    Path("tokplay.toml").write_text(QUICK + 'revision = "old"')
    assert json.loads(run("encode", "quick", "ho", "--json").stdout)["ids"] == old.encode("ho").ids


def test_what_the_hub_lacks_is_named(hub):
    hub.push("org/model", {"model.gguf": "weights"})
    sources = ["gtp2", "org/absent", "a=org/model@v9", "b=org/model"]
    lines = run("verify", *sources).stdout.splitlines()
    assert 'Did you mean "gpt2"?' in lines[0]
    assert "for a private model, set HF_TOKEN" in lines[1]
    assert 'no revision "v9"' in lines[2]
    assert "holds no tokenizer files" in lines[3]


def test_with_no_network_the_hubs_own_cache_serves_or_the_message_says_so(hub, tmp_path):
    hub.push("org/model", {"tokenizer.json": small_json(), "tokenizer_config.json": "{}"})
    Path("tokplay.toml").write_text(QUICK)
    online = run("encode", "quick", "hi")
    references = tmp_path / "hub/hub/models--org--model/refs"
    references.mkdir(exist_ok=True)  # As transformers leaves it.
    (references / "main").write_text(hub.branches["org/model", "main"])
    hub.stop()
    offline = run("encode", "quick", "hi", TOKPLAY_CACHE_DIR=str(tmp_path / "empty"))
    assert offline.stdout == online.stdout != ""
    assert "comes from its local cache" in offline.stderr
    assert "Check the network" in failure("encode", "org/other", "hi")


def test_optional_sources_are_skipped_when_servers_never_answer(hub, silent_url, tmp_path):
    Path("own.json").write_text(small_json(), "utf-8")
    optional = [f'source = "{name}"\noptional = true' for name in ("qwen2", "o200k", "no.json")]
    tables = [f"[[tokenizer]]\n{table}\n" for table in ['source = "own.json"', *optional]]
    Path("tokplay.toml").write_text("".join(tables))
    proxies = {name: "" for name in os.environ if name.lower().endswith("_proxy")}
    done = run(
        "verify",
        **proxies | {"https_proxy": silent_url},
        HF_ENDPOINT=silent_url,
        HF_HUB_ETAG_TIMEOUT="100000",
        HF_HUB_DOWNLOAD_TIMEOUT="100000",
        TIKTOKEN_CACHE_DIR=str(tmp_path / "empty"),
    )
    assert done.returncode == 0
    own, qwen2, o200k, missing = done.stdout.splitlines()
    assert own.startswith("own: equals tokenizers")
    assert qwen2.startswith("qwen2: skipped. Cannot get Qwen/Qwen2-7B-Instruct")
    assert o200k.startswith("o200k: skipped. Cannot download o200k_base.tiktoken")
    assert missing.startswith("no: skipped. There is no file")


@pytest.mark.parametrize(
    ("name", "advice"), [("o200k", 'Did you mean "o200k_base"?'), ("gpt-4o", "tiktoken:o200k_base")]
)
def test_an_unknown_encoding_gets_the_right_name(name, advice):
    result = invoke("encode", f"tiktoken:{name}", "hi")
    assert result.exit_code == 1
    assert advice in result.stderr
