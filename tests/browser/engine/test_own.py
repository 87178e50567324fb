"""A visitor's own tokenizer, from files or from a local stand-in for the hub."""

import base64
import json

import pytest
import tiktoken
from playwright.sync_api import Error
from tokenizers import Tokenizer

from tests.support.engines import add_own, open_engine, refusal
from tests.support.samples import small_bpe, small_json
from tests.support.vocabularies import tokenizer_json

TEXT = "Hello, wörld! 12345"


def test_a_tokenizer_json_with_its_config(running):
    path = tokenizer_json("bert")
    config = json.dumps({"chat_template": "{{ messages[0].content }}!"})
    files = {"tokenizer.json": path.read_text("utf-8"), "tokenizer_config.json": config}
    running.evaluate("engine.addEventListener('list', () => { window.listed = engine.list() })")
    name = add_own(running, files)
    entry = running.evaluate("listed.at(-1)")
    assert (entry["id"], entry["own"], entry["info"]["hasChatTemplate"]) == (name, True, True)
    expected = Tokenizer.from_file(str(path)).encode(TEXT).ids
    assert running.evaluate("(args) => liveIds(...args)", [name, TEXT]) == expected


def test_ranks_with_a_pattern(running):
    ranks = {bytes([n]): n for n in range(256)} | {b"12": 256, b"34": 257, b"ll": 258}
    lines = "".join(f"{base64.b64encode(token).decode()} {n}\n" for token, n in ranks.items())
    pattern = r"\p{L}+|\d{1,3}|."
    name = add_own(running, {"mine.tiktoken": lines}, pattern=pattern)
    reference = tiktoken.Encoding("mine", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    assert running.evaluate("(args) => liveIds(...args)", [name, TEXT]) == reference.encode(TEXT)


def test_what_is_no_tokenizer_is_refused_and_not_listed(running):
    before = running.evaluate("engine.list().length")
    with pytest.raises(Error, match=r"HTML|web page"):
        add_own(running, {"tokenizer.json": "<!doctype html><html></html>"})
    assert "Choose a tokenizer.json" in refusal(running, "engine.addOwn([])")
    huge = """() => {
      const file = new File(Array(201).fill(new Blob([new Uint8Array(1e6)])), "model.safetensors");
      file.arrayBuffer = () => Promise.reject(new Error("It should not have been read."));
      return engine.addOwn([file]);
    }"""
    assert "model.safetensors is over the limit of 200 MB" in refusal(running, huge)
    assert running.evaluate("engine.list().length") == before


def test_the_hub(page, watch, site, server, serve, tmp_path):
    folder = tmp_path / "acme/small/resolve/v2"
    folder.mkdir(parents=True)
    (folder / "tokenizer.json").write_bytes(tokenizer_json("bert").read_bytes())
    (folder / "chat_template.jinja").write_text("{{ messages[0].content }}")
    (folder / "generation_config.json").write_text('{"eos_token_id": "none"}')
    hub = serve(tmp_path, prefix="/", headers={"Access-Control-Allow-Origin": "*"})
    watch.allow_origin(hub.url)
    watch.expect("404|503")
    open_engine(page, server, site.manifest | {"hub": hub.origin})
    page.evaluate("engine.start()")
    assert "not a hub id" in refusal(page, "engine.addFromHub('../api?x')")
    assert not hub.requests

    name = page.evaluate("engine.addFromHub(' acme/small@v2 ')")
    entry = page.evaluate("engine.list().at(-1)")
    assert (entry["name"], entry["info"]["hasChatTemplate"]) == ("acme/small@v2", True)
    asked = len(hub.requests)
    expected = Tokenizer.from_file(str(tokenizer_json("bert"))).encode(TEXT).ids
    assert page.evaluate("(args) => liveIds(...args)", [name, TEXT]) == expected
    assert len(hub.requests) == asked
    findings = page.evaluate(
        "(id) => engine.tool('health.findings', [id], {}, {jinja: true})", name
    )
    assert "stop-token-mismatch" in [finding["code"] for finding in findings]

    assert "no tokenizer.json for acme/none" in refusal(page, "engine.addFromHub('acme/none')")
    # Going on without a config that exists would give another tokenizer.
    hub.faults["tokenizer_config"] = "error"
    assert "answered 503" in refusal(page, "engine.addFromHub('acme/small@v2')")
    gated = {"status": 401, "headers": {"Access-Control-Allow-Origin": "*"}}
    page.route(f"{hub.url}acme/gated/**", lambda route: route.fulfill(**gated))
    watch.expect("401")
    assert "gated" in refusal(page, "engine.addFromHub('acme/gated')")


def test_the_hub_can_be_turned_off(page, site, server):
    open_engine(page, server, site.manifest | {"hub": False})
    assert "does not fetch from a hub" in refusal(page, "engine.addFromHub('acme/small')")


def test_own_tokenizers_are_renamed_and_removed_for_later_visits_too(fresh, server, site):
    kept = add_own(fresh, {"tokenizer.json": small_json()})
    removed = add_own(fresh, {"tokenizer.json": small_bpe([("t", "h")]).to_str()})
    fresh.evaluate("(id) => engine.renameOwn(id, ' Mine ')", kept)
    fresh.evaluate("(id) => engine.removeOwn(id)", removed)
    open_engine(fresh, server, site.manifest)
    fresh.evaluate("engine.restoreOwn()")
    own = fresh.evaluate("engine.list().filter(({ own }) => own)")
    assert [(entry["id"], entry["name"]) for entry in own] == [(kept, "Mine")]
