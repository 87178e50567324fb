"""A GGUF as a source: a file, a folder that holds one, or a file on the hub."""

import json
import os
from pathlib import Path

import pytest

import tokplay
from tests.support.commands import invoke
from tests.support.gguf import (
    large_chat_model,
    llama_ids,
    llama_tokenize,
    small_chat_model,
    write_gguf,
)
from tests.support.sites import read_manifest
from tokplay_core.errors import TokplayError

TEXT = "hello <|im_end|>"
CHAT = [{"role": "user", "content": "hello"}]
PROMPT = "<|im_start|>user\nhello<|im_end|>\n<|im_start|>assistant\n"


@pytest.fixture
def small(tmp_path):
    return write_gguf(tmp_path / "small.gguf", small_chat_model())


def test_a_file_of_40_gb_counts_a_chat(small):
    tokenizer = tokplay.load(large_chat_model(Path("Model-Q4_K_M.gguf")))
    chat = tokenizer.chat(CHAT, add_generation_prompt=True)
    assert (chat["text"], chat["ids"]) == (PROMPT, llama_ids(small, PROMPT))
    assert tokenizer.info()["modelMaxLength"] == 4096


@pytest.mark.parametrize("opening", ["", "{{ bos_token }}"])
def test_a_chat_has_the_start_token_once_as_in_llama_cpps_server(opening):
    template = {"tokenizer.chat_template": opening + "{{ messages[0].content }}"}
    path = write_gguf(Path("a.gguf"), small_chat_model(add_bos_token=True, **template))
    assert tokplay.load(path).chat(CHAT)["ids"] == llama_ids(path, "hello")


@pytest.mark.usefixtures("runtime")
def test_a_site_has_its_licence_and_says_what_was_not_checked():
    large_chat_model(Path("model.gguf"), **{"general.license": "apache-2.0"})
    assert "follows llama.cpp, not compared with it here" in invoke("build", "model.gguf").stdout
    [entry] = read_manifest(Path("site"))["tokenizers"]
    assert (entry["proof"], entry["licence"]["name"]) == (None, "Apache License 2.0")
    assert entry["file"]["bytes"] < 10_000
    assert "Follows llama.cpp b9222" in Path("site/index.html").read_text("utf-8")


def test_a_folder_gives_its_one_model_or_asks_which(project):
    later = {"split.no": 1, "split.count": 2}
    write_gguf(project / "a-00001-of-00002.gguf", small_chat_model())
    write_gguf(project / "a-00002-of-00002.gguf", later)
    write_gguf(project / "mmproj-a.gguf", {})
    assert tokplay.load(project).info()["vocabSize"] == 261
    with pytest.raises(TokplayError, match=r"Use .*a-00001-of-00002\.gguf"):
        tokplay.load("a-00002-of-00002.gguf")
    write_gguf(project / "b.gguf", small_chat_model())
    with pytest.raises(TokplayError, match=r"a-00001-of-00002\.gguf\. There are also b\.gguf"):
        tokplay.load(project)


def test_verify_asks_the_llama_cpp_on_the_path(monkeypatch):
    values = small_chat_model(**{"split.count": (2, b"\2\0")})
    with_tensors = bytearray(write_gguf(Path("a.gguf"), values).read_bytes())
    with_tensors[8] = 200
    Path("a.gguf").write_bytes(with_tensors)
    monkeypatch.setenv("PATH", str(Path(llama_tokenize()).parent))
    assert "a: has the ids of llama-tokenize on" in invoke("verify", "a.gguf").stdout

    monkeypatch.setattr("tokplay.verification.llama_cpp.run_program", lambda *_: [1, 2])
    assert "differs from" in tokplay.verify("a.gguf")["tokenizers"]["a"]["message"]
    monkeypatch.setenv("PATH", os.devnull)
    skipped = invoke("verify", "a.gguf")
    assert skipped.exit_code
    assert "Put its llama-tokenize on PATH" in skipped.stdout


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_only_the_header_comes_from_the_hub_and_only_once(hub, tmp_path, small, honours_ranges):
    hub.honours_ranges = honours_ranges
    commit = hub.push("org/model", {"q4/m.gguf": large_chat_model(tmp_path / "m.gguf")})
    tokenizer = tokplay.load("org/model/q4/m.gguf")
    assert tokenizer.encode(TEXT)["ids"] == llama_ids(small, TEXT)
    reference = tokenizer.info()["reference"]
    assert (reference["source"], reference["revision"]) == ("org/model/q4/m.gguf", commit)
    assert 9e6 < hub.bytes_sent < (13e6 if honours_ranges else 50e6)

    hub.requests.clear()
    assert json.loads(invoke("encode", "org/model/q4/m.gguf", "hell", "--json").stdout)["ids"] == [
        258
    ]
    assert not hub.requests


@pytest.mark.usefixtures("runtime")
def test_a_revision_and_the_repositorys_licence_file_are_used(hub, small):
    hub.push("org/model", {"other.gguf": small})
    hub.push("org/model", {"m.gguf": small, "LICENSE": "Be kind."}, branch="v2")
    [entry] = read_manifest(tokplay.build("org/model/m.gguf@v2"))["tokenizers"]
    assert (entry["id"], [file["name"] for file in entry["licences"]]) == ("m", ["LICENSE"])


def test_what_goes_wrong_on_the_hub_is_named(hub, tmp_path, small):
    cut = tmp_path / "cut.gguf"
    cut.write_bytes(small.read_bytes()[:500])
    hub.push("org/model", {"cut.gguf": cut})
    hub.push("org/gated", {"m.gguf": small})
    hub.gated.add("org/gated")
    Path("models").mkdir()
    for source, message in {
        "org/model/absent.gguf": "has no file absent.gguf. .* such as org/model/cut.gguf",
        "org/model/cut.gguf": "org/model/cut.gguf is cut off inside its header",
        "org/gated/m.gguf": "is gated",
        "models/qwen/m.gguf": "There is no file or folder",
        "https://huggingface.co/a/b/blob/main/c.gguf": "Write its hub id: a/b/c.gguf",
    }.items():
        with pytest.raises(TokplayError, match=message):
            tokplay.load(source)
