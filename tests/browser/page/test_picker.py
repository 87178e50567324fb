"""The list of tokenizers."""

import pytest
from playwright.sync_api import expect

from tests.support.samples import small_json
from tests.support.screen import (
    axe_violations,
    drop,
    expect_tokenizer,
    overflows_sideways,
    reference,
    with_module,
)


def test_the_list_has_every_tokenizer_with_its_size_and_works_by_keyboard(screen, site):
    opener = screen.locator("#tokenizer")
    opener.dblclick()
    options = screen.locator("#picker .option")
    listed = options.evaluate_all("all => all.map((option) => option.value)")
    assert sorted(listed) == sorted(entry["id"] for entry in site.manifest["tokenizers"])
    expect(options.filter(has_text="BERT")).to_contain_text(f"{len(reference('bert')):,}")
    assert not axe_violations(screen)

    screen.keyboard.type("smol lm")
    expect(options).to_have_count(1)
    screen.keyboard.press("Enter")
    expect_tokenizer(screen, "SmolLM2")
    expect(opener).to_be_focused()
    for key in ("Enter", "ArrowDown", "Enter"):
        screen.keyboard.press(key)
    expect_tokenizer(screen, "GPT-2")

    opener.click()
    expect(screen.locator("#picker div:has(> h2)", has_text="OpenAI")).to_contain_text("o200k")
    screen.keyboard.type("gpt-5-mini")
    expect(options).to_have_attribute("value", "o200k")
    screen.get_by_role("searchbox").clear()
    screen.keyboard.type("no such thing\n")
    expect(screen.locator("#picker")).to_contain_text("No tokenizer here matches")
    screen.mouse.click(1200, 700)
    expect(screen.locator("#picker")).to_be_hidden()
    expect_tokenizer(screen, "GPT-2")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("gpt-4", ["older"]),
        ("GPT 4o", ["newer"]),
        ("gpt-4o-2024-08-06", ["newer"]),
        ("gpt-4-turbo", ["older"]),
        ("gpt", ["newer", "older"]),
        ("acme", ["base"]),
        ("https://huggingface.co/acme/base/tree/main", ["base"]),
        ("acme/base-v2", []),
    ],
)
def test_a_models_name_finds_its_own_tokenizer_alone(live_page, query, found):
    entries = [
        {"id": name, "name": name, "models": models, "info": {"reference": {"source": source}}}
        for name, models, source in [
            ("newer", ["gpt-4o", "o3"], "tiktoken:newer"),
            ("older", ["gpt-4"], "tiktoken:older"),
            ("base", ["acme/base"], "acme/base"),
        ]
    ]
    script = "({ search }, args) => search(...args).map(({ entry }) => entry.id)"
    assert with_module(live_page, "shell/picker/search.js", script, [entries, query]) == found


def test_a_visitor_renames_and_removes_their_tokenizer_on_a_phone(screen):
    name = "<b>Mine</b>" + "_very" * 13
    screen.set_viewport_size({"width": 360, "height": 640})
    drop(screen, "#text", "to-rename.json", small_json())
    expect_tokenizer(screen, "to-rename.json")
    screen.click("#tokenizer")
    screen.get_by_role("button", name="Rename to-rename.json").click()
    screen.keyboard.type(f"{name}\n")
    expect_tokenizer(screen, name)
    assert not axe_violations(screen)
    screen.keyboard.press("Escape")
    for tool in ("compare", "languages"):
        screen.click(f"#tab-{tool}")
        expect(screen.locator(f"#panel-{tool}")).to_have_attribute("aria-busy", "false")
        assert not overflows_sideways(screen), tool

    screen.click("#tab-tokenize")
    screen.click("#tokenizer")
    remove = screen.get_by_role("button", name=f"Remove {name}")
    remove.dblclick()
    expect_tokenizer(screen, name)
    remove.click()
    screen.get_by_role("button", name="Remove", exact=True).click()
    expect_tokenizer(screen, "GPT-2")
    expect(screen.locator("#picker")).not_to_contain_text("Mine")


def test_a_licences_notice_is_in_view_with_no_script(new_page, make_site, tmp_path):
    (tmp_path / "tokenizer.json").write_text(small_json(), "utf-8")
    (tmp_path / "README.md").write_text("---\nlicense: llama3.1\n---\n", "utf-8")
    site = make_site(str(tmp_path), config='tools = ["tokenize"]', verify=False)
    page = new_page(java_script_enabled=False, viewport={"width": 360, "height": 640})
    page.goto(site.url)
    expect(page.get_by_text("Built with Llama").first).to_be_in_viewport()
    expect(page.locator("footer")).to_contain_text("Built with Llama")


@pytest.mark.parametrize(
    ("query", "taken"),
    [
        ("roberta-base", []),
        ("RoBERTa", []),
        ("qwen2", []),
        ("Qwen/Qwen2.5-7B", []),
        ("xlm", ["xlm-roberta"]),
        ("meta xlm", ["xlm-roberta"]),
        ("xlm-roberta-base", ["xlm-roberta"]),
        ("Qwen/Qwen2.5-7B-Instruct", ["qwen2.5"]),
    ],
)
def test_only_a_tokenizer_that_is_named_is_ready_for_enter(live_page, query, taken):
    entries = [
        {"id": name, "name": name, "maker": maker, "info": {"reference": {"source": source}}}
        for name, maker, source in [
            ("xlm-roberta", "Meta", "FacebookAI/xlm-roberta-base@e73636d"),
            ("qwen2.5", "Alibaba", "Qwen/Qwen2.5-7B-Instruct"),
        ]
    ]
    script = "({ search }, args) => search(...args).map(({ entry, named }) => named && entry.id)"
    found = with_module(live_page, "shell/picker/search.js", script, [entries, query])
    assert found == (taken or [False])


def test_enter_does_not_take_a_similar_name(screen):
    screen.click("#tokenizer")
    screen.keyboard.type("base-uncased\n")
    expect(screen.locator("#picker")).to_contain_text("No tokenizer here is named “base-uncased”")
    expect(screen.locator("#picker .option[value=bert]")).to_be_visible()
    expect_tokenizer(screen, "GPT-2")
    screen.get_by_role("searchbox").clear()
