"""Whole commands against a mock hub and silent servers. Each run is a process."""

import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import COMMAND, heed_interrupts, imported_by, invoke, run
from tests.support.mock_hub import TOKEN
from tests.support.samples import small_json
from tests.support.sites import read_folder, read_manifest


@pytest.fixture
def silent_url():
    """A server that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"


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


def test_ctrl_c_ends_a_wait_for_the_hub(hub):
    hub.fail("/api/", 429, Retry_After="200")
    command = [*COMMAND, "verify", "org/model"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_interrupts) as process:
        try:
            assert any(b"Trying again in 200 s" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60)
        finally:
            process.kill()
