"""The Chat tab."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_site
from tests.support.samples import small_bpe
from tests.support.screen import (
    axe_violations,
    clipboard,
    drawn_ids,
    drop,
    facts,
    follow_link,
    overflows_sideways,
    reference,
    upload,
)

MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "ಕನ್ನಡ?"}]
TEMPLATE = """
{%- set last = messages[-1].content %}
{%- if last == 'refuse' %}{{ raise_exception('<No> such chat') }}{% endif %}
{%- if last == 'spin' %}{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}
{%- endfor %}{% endif %}
{{- messages | tojson }}{{ tools | tojson }}"""


@pytest.fixture
def panel(screen):
    follow_link(screen, tool="chat", tokenizer="smollm2")
    return screen.locator("#panel-chat")


def expect_prompt(panel, messages, **options):
    options = {"add_generation_prompt": True, "tokenize": False, **options}
    text = reference("smollm2").apply_chat_template(messages, **options)
    expect(panel.locator(".tokens")).to_have_js_property("textContent", text)
    return text


def test_a_tokenizer_with_a_template_is_one_click_away(screen, panel):
    smollm2 = reference("smollm2")
    messages = json.loads(panel.get_by_label("Chat as JSON").input_value())
    screen.select_option("#tokenizer", "gpt2")
    expect(panel).to_contain_text("GPT-2 has no chat template. This tab shows SmolLM2 instead.")
    expect(panel.locator(".tokens")).to_be_visible()
    screen.select_option("#tokenizer", "bert")
    expect(panel).to_contain_text("BERT has no chat template")
    expect(panel.locator(".tokens")).to_be_hidden()
    panel.get_by_role("button", name="Use SmolLM2").press("Enter")
    expect(panel).to_be_focused()
    text = expect_prompt(panel, messages)
    ids = smollm2.encode(text, add_special_tokens=False)
    content = [number for message in messages for number in smollm2.encode(message["content"])]
    assert drawn_ids(screen, "#panel-chat") == ids
    coloured = panel.locator("[data-id]:not(.template)")
    assert coloured.evaluate_all("all => all.map(e => +e.dataset.id)") == content
    counts = {"Tokens": len(ids), "Content": len(content), "Template": len(ids) - len(content)}
    assert facts(screen, "#panel-chat .counters") == {key: str(n) for key, n in counts.items()}
    panel.get_by_role("button", name="Copy ids").click()
    assert json.loads(clipboard(screen)) == ids
    screen.set_viewport_size({"width": 360, "height": 740})
    assert not overflows_sideways(screen)
    assert axe_violations(screen) == []


def test_the_editor_by_keyboard_and_its_link(screen, panel):
    panel.get_by_role("button", name="Clear").press("Enter")
    expect(panel.get_by_role("listitem")).to_have_count(0)
    for text in ("One", "Two", "Three"):
        panel.get_by_role("button", name="Add message").press("Enter")
        screen.keyboard.insert_text(text)
    panel.get_by_label("Move message 3 up").press("Enter")
    expect(panel.get_by_label("Move message 2 up")).to_be_focused()
    panel.get_by_label("Remove message 1").press("Enter")
    panel.get_by_label("Add generation prompt").uncheck()
    messages = [{"role": "user", "content": "Three"}, {"role": "assistant", "content": "Two"}]
    expect_prompt(panel, messages, add_generation_prompt=False)

    screen.get_by_role("button", name="Share").click()
    expect(screen.get_by_role("button", name="Share")).to_have_attribute("data-flash", "Copied")
    link = clipboard(screen)
    follow_link(screen)
    screen.goto(link)
    expect(panel.get_by_label("Content of message 2")).to_have_value("Two")
    expect_prompt(panel, messages, add_generation_prompt=False)


@pytest.mark.parametrize(
    ("encoding", "chat"),
    [("utf-8-sig", MESSAGES), ("utf-16", {"messages": MESSAGES, "tools": [{"name": "f"}]})],
)
def test_a_file_as_people_save_it(screen, panel, encoding, chat):
    text = json.dumps(chat, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    panel.locator("[type=file]").set_input_files(upload("chat.json", text.encode(encoding)))
    expect_prompt(panel, MESSAGES)
    drop(screen, "#panel-chat .input-column", "notes.json", '{"title": "x"}')
    expect(panel.get_by_role("alert")).to_contain_text("notes.json holds no list of messages")
    expect(panel.get_by_label("Content of message 1")).to_have_value("Be brief.")


def test_a_visitors_own_template(page, site):
    page.clock.install()
    open_site(page, f"{site.url}#tool=chat&chat.mode=json")
    panel = page.locator("#panel-chat")
    panel.get_by_role("button", name="Add your own…").click()
    files = {"tokenizer.json": small_bpe().to_str(), "chat_template.jinja": TEMPLATE}
    page.set_input_files(
        "#own-files", [upload(name, text.encode()) for name, text in files.items()]
    )
    expect(page.locator("#own")).to_be_hidden()

    # JavaScript would write 1, 1000 and 1.2345678901234568e+22, and put "2" first.
    odd = '{"z": 1.0, "10": 1e3, "2": 12345678901234567890123}'
    raw = f'{{"messages": [{{"role": "user", "content": "a", "x": {odd}}}], "tools": [{odd}]}}'
    panel.get_by_label("Chat as JSON").fill(raw)
    chat = json.loads(raw)
    expect_prompt(panel, chat["messages"], tools=chat["tools"], chat_template=TEMPLATE)
    panel.get_by_role("radio", name="Messages").check()
    content = panel.get_by_label("Content of message 1")
    expect(content).to_have_value("a")

    content.fill("refuse")
    expect(panel.get_by_role("alert")).to_have_text("<No> such chat")
    content.fill("spin")
    stopped = panel.get_by_role("alert").filter(has_text="was stopped")
    for _ in range(600):
        if stopped.count():
            break
        page.clock.run_for(1000)
    expect(stopped).to_be_visible()
    expect(content).to_have_value("spin")
    content.fill("b")
    chat["messages"][0]["content"] = "b"
    text = expect_prompt(panel, chat["messages"], tools=chat["tools"], chat_template=TEMPLATE)

    page.get_by_role("tab", name="Batch").click()
    page.get_by_label("Texts").fill(text)
    ids = small_bpe().encode(text).ids
    expect(page.locator("#panel-batch [role=grid]")).to_have_attribute("aria-rowcount", "1")
    assert drawn_ids(page, "#panel-batch")[:8] == ids[:8]
    page.get_by_role("tab", name="Decode").click()
    expect(page.get_by_label("Decoded text")).to_contain_text("Hello")  # the example has arrived
    page.get_by_role("textbox", name="Ids").fill(str(ids))
    expect(page.get_by_label("Decoded text")).to_have_text(small_bpe().decode(ids, False))
