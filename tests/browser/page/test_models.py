"""The model that a visitor has: a GGUF, or a whole folder."""

import json
import re

import pytest
from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.support.browser import open_site
from tests.support.gguf import (
    CHATML,
    converted,
    gguf_bytes,
    large_chat_model,
    llama_ids,
    small_chat_model,
    write_gguf,
)
from tests.support.mock_hub import MockHub
from tests.support.samples import small_bpe
from tests.support.screen import drawn_ids, expect_counts, expect_tokenizer, facts
from tests.support.visitor import drop_files, drop_from_disk, settle

TEXT = "hello hi<|im_end|>"
CHAT = [{"role": "user", "content": "hi"}]
STORED_FILES = """async () => {
  const { assets } = JSON.parse(document.querySelector("#site").textContent);
  const { OwnStore } = await import(new URL(`${assets}js/engine/own-store.js`, document.baseURI));
  const store = new OwnStore(location.pathname);
  const stored = {};
  for (const { id, name } of await store.cards()) {
    const { files } = await store.source(id);
    stored[name] = Object.fromEntries(files.map(({ name, data }) => [name, data.byteLength]));
  }
  return stored;
}"""


def chat_text(page, name):
    [found] = [entry["id"] for entry in page.evaluate("tokplay.list()") if entry["name"] == name]
    return page.evaluate("(args) => tokplay.chat(...args)", [found, CHAT])["text"]


def test_a_gguf_is_dropped_or_fetched_and_only_its_header_is_kept(page, watch, make_site, tmp_path):
    model = large_chat_model(tmp_path / "big.gguf", **{"general.license": "mit"})
    small = write_gguf(tmp_path / "small.gguf", small_chat_model())
    ids = llama_ids(small, TEXT)
    hub = MockHub()
    hub.push("org/model", {"ranges.gguf": model, "q4/whole.gguf": model})
    watch.allow_origin(hub.url)
    open_site(page, make_site(str(small), config=f'hub = "{hub.url}"').url)
    page.fill("#text", TEXT)
    expect(page.locator("#proof summary")).to_contain_text("Follows llama.cpp b9222")

    drop_from_disk(page, "#text", model)
    expect_tokenizer(page, "big.gguf")
    expect_counts(page, len(ids), len(TEXT))
    assert drawn_ids(page) == ids
    assert chat_text(page, "big.gguf").startswith("<|im_start|>user\nhi<|im_end|>")
    page.locator("#proof summary", has_text="Follows llama.cpp b9222").click()
    shown = facts(page, "#proof-details")
    assert (shown["Checked"][:17], shown["Licence"]) == ("Not on this file.", "mit")

    addresses = {"ranges.gguf": "org/model/ranges.gguf"}
    addresses["whole.gguf"] = f"{hub.url}/org/model/blob/main/q4/whole.gguf"
    for name, address in addresses.items():
        hub.honours_ranges, hub.bytes_sent = name == "ranges.gguf", 0
        page.click("#own-open")
        page.get_by_label("model's id").fill(address)
        page.get_by_role("button", name="Fetch").click()
        expect_tokenizer(page, name)
        assert hub.bytes_sent < (17e6 if hub.honours_ranges else 200e6)
    hub.stop()

    sizes = {size for files in page.evaluate(STORED_FILES).values() for size in files.values()}
    assert len(sizes) == 1
    assert sizes.pop() < 9_010_000
    page.reload()
    expect_tokenizer(page, "whole.gguf")
    expect_counts(page, len(ids), len(TEXT))


def test_differences_opens_on_the_closest_of_the_sites_tokenizers(page, site, tmp_path):
    open_site(page, site.url)
    drop_from_disk(page, "#text", write_gguf(tmp_path / "a.gguf", converted("smollm2", "smollm")))
    expect_tokenizer(page, "a.gguf")
    page.get_by_role("tab", name="Compare").click()
    page.get_by_label("Differences").first.check()
    view = page.locator(".differences")
    expect(view.get_by_label("Old")).to_have_value("smollm2")
    expect(view).to_contain_text("Only with care.The conversion is sound")
    expect(view).to_contain_text("transformers changes pre_tokenizer: [Digits, ByteLevel]")


def test_training_continues_from_a_gguf(page, site, tmp_path):
    model = write_gguf(tmp_path / "a.gguf", small_chat_model())
    open_site(page, site.url)
    page.fill("#text", text := "ಕನ್ನಡ 12<|im_end|>")
    drop_from_disk(page, "#text", model)
    expect_tokenizer(page, "a.gguf")
    page.get_by_role("tab", name="Train").click()
    page.get_by_label("Chosen tokenizer").check()
    expect(settle(page)).to_contain_text("The GGUF itself is not rewritten")
    with page.expect_download() as download:
        page.get_by_role("button", name="tokenizer.json").click()
    trained = Tokenizer.from_file(str(download.value.path()))
    assert trained.get_vocab_size() > 261
    assert trained.encode(text).ids == llama_ids(model, text)


def test_of_a_split_model_the_first_part_is_used_or_asked_for(page, site):
    first = ("a-00001-of-00002.gguf", gguf_bytes(small_chat_model()))
    second = ("a-00002-of-00002.gguf", gguf_bytes({"split.no": 1}))
    open_site(page, site.url)
    drop_files(page, "#text", second)
    expect(page.get_by_role("alert")).to_contain_text(f"Use {first[0]}")
    drop_files(page, "#own", second, first)
    expect_tokenizer(page, first[0])


@pytest.fixture
def checkpoint(tmp_path):
    folder = tmp_path / "run" / "checkpoint-500"
    (folder / "additional_chat_templates").mkdir(parents=True)
    for name, text in {
        "tokenizer.json": small_bpe().to_str(),
        "tokenizer_config.json": '{"eos_token": "<fin>"}',
        "generation_config.json": '{"eos_token_id": 259}',
        "chat_template.jinja": "{{ messages[0].content }}{{ eos_token }}",
        "additional_chat_templates/tool_use.jinja": CHATML,
        "trainer_state.json": '{"epoch": 0.5, "log_history": []}',
        "README.md": "# Mine",
    }.items():
        (folder / name).write_text(text, "utf-8")
    with (folder / "model.safetensors").open("wb") as weights:
        weights.truncate(10**10)
    return folder


def test_a_folder_is_dropped_or_chosen_without_its_weights(page, site, checkpoint):
    page.add_init_script("navigator.storage.persist = async () => (window.askedToKeep = true)")
    open_site(page, site.url)
    drop_from_disk(page, "#text", checkpoint)
    expect_tokenizer(page, "checkpoint-500")
    assert chat_text(page, "checkpoint-500") == "hi<fin>"
    assert page.evaluate("window.askedToKeep")

    page.click("#own-open")
    page.set_input_files("#own-folder", checkpoint.parent)
    expect_tokenizer(page, "run/checkpoint-500")
    drop_from_disk(page, "#text", *(path for path in checkpoint.iterdir() if path.is_file()))
    expect_tokenizer(page, "tokenizer.json")

    stored = page.evaluate(STORED_FILES)
    wanted = {"tokenizer.json", "tokenizer_config.json", "generation_config.json"}
    assert stored["tokenizer.json"].keys() == wanted | {"chat_template.jinja"}
    assert stored["checkpoint-500"].keys() == wanted | {"chat_template.jinja", "tool_use.jinja"}
    assert stored["run/checkpoint-500"] == stored["checkpoint-500"]

    (empty := checkpoint.parent / "empty").mkdir()
    drop_from_disk(page, "#text", empty)
    expect(page.get_by_role("alert")).to_contain_text("The folder empty holds no tokenizer")

    page.keyboard.press("Escape")
    for split, rows in {"train": 2, "test": 1}.items():
        (empty / split).mkdir()
        (empty / split / "rows.jsonl").write_text('{"text": "hi"}\n' * rows)
    page.get_by_role("tab", name="Dataset").click()
    settle(page)
    drop_from_disk(page, "#dataset-title", empty)
    expect(page.locator("#dataset-title")).to_have_text("empty")
    expect(settle(page)).to_contain_text(re.compile(r"train\s*2"))


def test_settings_that_are_dropped_later_join_the_tokenizer(page, site):
    def config(end):
        settings = {"eos_token": end, "chat_template": "{{ messages[0].content }}{{ eos_token }}"}
        return "tokenizer_config.json", json.dumps(settings).encode()

    open_site(page, site.url)
    drop_files(page, "#text", ("tokenizer.json", small_bpe().to_str().encode()))
    expect_tokenizer(page, "tokenizer.json")
    for file in config("<fin>"), ("config.json", b'{"model_type": "gpt2", "vocab_size": 300}'):
        drop_files(page, "#text", file)
        expect(page.get_by_text(f"{file[0]} joined tokenizer.json.", exact=True)).to_be_visible()
    assert list(page.evaluate(STORED_FILES)) == ["tokenizer.json"]

    drop_files(page, "#text", config("[PAD]"))  # The first config is not lost.
    expect_tokenizer(page, "tokenizer.json (2)")
    assert chat_text(page, "tokenizer.json") == "hi<fin>"
    assert chat_text(page, "tokenizer.json (2)") == "hi[PAD]"
