"""The Chat tab."""

import json

import pytest
import tiktoken
from playwright.sync_api import Error, expect

from tests.support.browser import open_site
from tests.support.chats import DOCUMENTS, MARKED, TWO_ROUNDS, expected_chat, trl_templates
from tests.support.samples import small_bpe
from tests.support.screen import (
    axe_violations,
    clipboard,
    drawn_ids,
    drop,
    facts,
    follow_link,
    overflows_sideways,
    pick_tokenizer,
    reference,
    upload,
)
from tests.support.visitor import share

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
    expect(panel.locator(".tokens").first).to_have_js_property("textContent", text)
    return text


def unfold(panel, label):
    """The page is shared, so an earlier test may have left it open."""
    summary = panel.locator("summary", has_text=label)
    if not summary.evaluate("it => it.parentElement.open"):
        summary.click()


def reopen_by_link(screen):
    link = share(screen)
    follow_link(screen, tool="chat")
    screen.goto(link)


def test_a_tokenizer_with_a_template_is_one_click_away(screen, panel):
    smollm2 = reference("smollm2")
    messages = json.loads(panel.get_by_label("Chat as JSON").input_value())
    pick_tokenizer(screen, "gpt2")
    expect(panel).to_contain_text("GPT-2 has no chat template")
    expect_prompt(panel, messages)
    pick_tokenizer(screen, "bert")
    expect(panel).to_contain_text("BERT has no chat template")
    expect_prompt(panel, messages)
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
    expect(panel.locator(".items > li")).to_have_count(0)
    for text in ("One", "Two", "Three"):
        panel.get_by_role("button", name="Add message").press("Enter")
        screen.keyboard.insert_text(text)
    panel.get_by_label("Move message 3 up").press("Enter")
    expect(panel.get_by_label("Move message 2 up")).to_be_focused()
    panel.get_by_label("Remove message 1").press("Enter")
    messages = [{"role": "user", "content": "Three"}, {"role": "assistant", "content": "Two"}]
    expect_prompt(panel, messages, add_generation_prompt=False)

    reopen_by_link(screen)
    expect(panel.get_by_label("Content of message 2")).to_have_value("Two")
    expect_prompt(panel, messages, add_generation_prompt=False)


@pytest.mark.parametrize(
    ("encoding", "chat"),
    [("utf-8-sig", MESSAGES), ("utf-16", {"messages": MESSAGES, "tools": [{"name": "f"}]})],
)
def test_a_file_as_people_save_it(screen, panel, encoding, chat):
    text = json.dumps(chat, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    panel.locator("[type=file]").first.set_input_files(upload("chat.json", text.encode(encoding)))
    expect_prompt(panel, MESSAGES)
    drop(screen, "#panel-chat .input-column", "notes.json", '{"title": "x"}')
    expect(panel.get_by_role("alert")).to_contain_text("notes.json holds no list of messages")
    expect(panel.get_by_label("Content of message 1")).to_have_value("Be brief.")


def test_a_link_of_the_first_release(screen, panel):
    tools = [{"name": "f"}]
    old = {"messages": json.dumps(MESSAGES), "tools": json.dumps(tools), "addGenerationPrompt": 0}
    old |= {"mode": "json", "view": "ids"}
    follow_link(
        screen, tool="chat", tokenizer="smollm2", **{f"chat.{k}": v for k, v in old.items()}
    )
    expect(panel.get_by_label("Chat as JSON")).to_be_visible()
    expect(panel.get_by_role("textbox", name="Tools")).to_have_value(old["tools"])
    expect(panel.get_by_role("radio", name="Token IDs")).to_be_checked()
    expected = reference("smollm2").apply_chat_template(MESSAGES, tools)["input_ids"]
    assert drawn_ids(screen, "#panel-chat") == expected


def test_tools_go_with_their_chat_and_a_removal_is_undone(screen, panel):
    template, tools = trl_templates()["qwen2_5"], [{"name": "f"}]
    link = {"chat.template": template, "chat.mode": "json"}
    follow_link(screen, tool="chat", tokenizer="smollm2", **link)
    box = panel.get_by_label("Chat as JSON")
    box.fill(json.dumps({"messages": MESSAGES, "tools": tools}))
    panel.get_by_role("radio", name="Messages").check()
    expect(panel).to_contain_text("Also in this chat's JSON: tools")
    expect_prompt(panel, MESSAGES, tools=tools, chat_template=template)
    panel.get_by_role("radio", name="JSON").check()
    box.fill(json.dumps(TWO_ROUNDS))
    expect_prompt(panel, TWO_ROUNDS, chat_template=template, add_generation_prompt=False)

    panel.get_by_role("radio", name="Messages").check()
    expect(panel.get_by_label("Content of message 4")).to_be_editable()
    panel.get_by_label("Remove message 1").dblclick()
    expect_prompt(panel, TWO_ROUNDS[1:], chat_template=template, add_generation_prompt=False)
    screen.keyboard.press("Control+z")
    expect(panel.get_by_label("Content of message 4")).to_have_value("Well,")
    expect_prompt(panel, TWO_ROUNDS, chat_template=template, add_generation_prompt=False)


def test_the_loss_mask_and_the_messages_counts(screen, panel):
    follow_link(
        screen, tool="chat", tokenizer="smollm2", **{"chat.messages": json.dumps(TWO_ROUNDS)}
    )
    encode = reference("smollm2").encode
    replies = [encode(message["content"] + "<|im_end|>") for message in TWO_ROUNDS[1::2]]
    mask = panel.get_by_role("region", name="Loss mask")
    expect(mask).to_contain_text(f"Loss mask (derived): {len(replies[0] + replies[1])} of")
    expect(mask).to_contain_text("The end-of-turn token <|im_end|> is trained on.")
    mask.get_by_role("button", name="Copy mask").click()
    panel.get_by_role("radio", name="Loss mask").check()
    panel.get_by_role("radio", name="Token IDs").check()
    coloured = panel.locator("[data-id]:not(.template)")
    assert coloured.evaluate_all("all => all.map(e => +e.dataset.id)") == replies[0] + replies[1]
    ids = drawn_ids(screen, "#panel-chat")
    bits = zip(ids, json.loads(clipboard(screen)), strict=True)
    assert [number for number, bit in bits if bit] == replies[0] + replies[1]
    counts = [encode("<|im_start|>assistant\nWell,<|im_end|>\n"), encode("Well,"), replies[1]]
    cells = panel.get_by_role("row", name="4. assistant").get_by_role("cell")
    expect(cells).to_have_text([str(len(ids)) for ids in counts])

    panel.get_by_role("radio", name="Text").check()
    panel.get_by_label("Continue last message").check()
    expect(panel.get_by_label("Add generation prompt")).not_to_be_checked()
    expect_prompt(panel, TWO_ROUNDS, add_generation_prompt=False, continue_final_message=True)
    expect(mask).to_contain_text("no loss mask")


def test_editing_the_template_and_its_variables(screen, panel):
    follow_link(screen, tool="chat", tokenizer="gpt2", **{"chat.messages": json.dumps(MESSAGES)})
    unfold(panel, "Template")
    source = panel.get_by_label("Chat template")
    own = reference("smollm2").chat_template
    expect(source).to_have_value(own)
    source.fill("")
    expect(panel).to_contain_text("The text of messages 1 and 2 is not in the prompt")
    expect(source).to_have_value("")
    source.fill("a\n{{ 'a' * 3000000000 }}\nb")
    expect(panel.get_by_role("alert")).to_contain_text("line 2: it needs too much memory")
    panel.get_by_role("button", name="Go to line 2").click()
    assert source.evaluate("box => [box.selectionStart, box.selectionEnd]") == [2, 24]

    template = trl_templates()["qwen3"] + "{{ greeting }}{{ documents }}"
    source.fill(template)
    panel.get_by_role("radiogroup", name="enable_thinking").get_by_label("Off").check()
    panel.get_by_label("greeting").press_sequentially("12", delay=100)
    unfold(panel, "Documents")
    panel.get_by_role("textbox", name="Documents").fill(json.dumps(DOCUMENTS))
    options = {"enable_thinking": False, "greeting": "12", "documents": DOCUMENTS}
    expect_prompt(panel, MESSAGES, chat_template=template, **options)
    assert axe_violations(screen) == []

    reopen_by_link(screen)
    expect_prompt(panel, MESSAGES, chat_template=template, **options)
    expect(panel).to_contain_text("The template is edited")
    panel.get_by_role("button", name="Reset template").click()
    expect_prompt(panel, MESSAGES)
    expect(source).to_have_value(own)
    expect(panel.get_by_text("The template is edited")).to_be_hidden()
    panel.get_by_role("button", name="Undo").click()
    expect(source).to_have_value(template)


def test_openais_encodings_get_an_estimate(screen, panel):
    follow_link(screen, tool="chat", tokenizer="o200k", **{"chat.messages": json.dumps(MESSAGES)})
    encode = tiktoken.get_encoding("o200k_base").encode
    total = 3 + sum(3 + len(encode(m["role"])) + len(encode(m["content"])) for m in MESSAGES)
    expect(panel.get_by_text("Estimate.")).to_be_visible()
    assert facts(screen, "#panel-chat .counters")["Tokens"] == str(total)
    expect(panel.get_by_role("button", name="Copy ids")).to_be_hidden()


def test_the_scripts_options(screen):
    call = "([messages, options]) => tokplay.chat('smollm2', messages, options)"
    template = MARKED + "{{ isLoud }}"
    options = {"chatTemplate": template, "documents": DOCUMENTS, "variables": {"isLoud": True}}
    assert screen.evaluate(call, [TWO_ROUNDS, options | {"returnAssistantTokensMask": True}]) == (
        expected_chat(
            reference("smollm2"),
            TWO_ROUNDS,
            chat_template=template,
            documents=DOCUMENTS,
            isLoud=True,
            return_assistant_tokens_mask=True,
        )
    )
    assert screen.evaluate(call, [TWO_ROUNDS, {"continueFinalMessage": True}]) == expected_chat(
        reference("smollm2"), TWO_ROUNDS, continue_final_message=True
    )
    for options, message in [
        ({"enable_thinking": False}, "go under variables"),
        ({"variables": {"tools": []}}, "Take it out of variables"),
    ]:
        with pytest.raises(Error, match=message):
            screen.evaluate(call, [TWO_ROUNDS, options])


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
    page.get_by_label("Texts", exact=True).fill(text)
    ids = small_bpe().encode(text).ids
    expect(page.locator("#panel-batch [role=grid]")).to_have_attribute("aria-rowcount", "1")
    assert drawn_ids(page, "#panel-batch")[:8] == ids[:8]
    page.get_by_role("tab", name="Decode").click()
    expect(page.get_by_label("Decoded text")).to_contain_text("Hello")  # the example has arrived
    page.get_by_role("textbox", name="Ids").fill(str(ids))
    expect(page.get_by_label("Decoded text")).to_have_text(small_bpe().decode(ids, False))


def test_a_finished_chat_gets_no_generation_prompt_unless_it_is_chosen(screen, panel):
    chat = {"tool": "chat", "tokenizer": "smollm2", "chat.messages": json.dumps(TWO_ROUNDS)}
    box = panel.get_by_label("Add generation prompt")
    follow_link(screen, **chat)
    expect_prompt(panel, TWO_ROUNDS, add_generation_prompt=False)
    expect(box).not_to_be_checked()
    box.check()
    reopen_by_link(screen)
    expect_prompt(panel, TWO_ROUNDS)
    follow_link(screen, **chat)
    expect(box).not_to_be_checked()
    follow_link(screen, **chat, **{"chat.addGenerationPrompt": "1"})
    expect_prompt(panel, TWO_ROUNDS)


def test_a_templates_file_a_typed_number_and_the_labels(screen, panel):
    template = "{{ budget + 1 if budget }}" + MARKED
    follow_link(
        screen, tool="chat", tokenizer="smollm2", **{"chat.messages": json.dumps(TWO_ROUNDS)}
    )
    unfold(panel, "Template")
    picker = panel.get_by_label("Open a template…")
    picker.set_input_files(upload("config.json", b'{"model_type": "llama"}'))
    expect(screen.get_by_role("alert")).to_contain_text("config.json holds no chat template")
    drop(screen, "#panel-chat .template-source", "chat_template.jinja", MARKED)
    expect_prompt(panel, TWO_ROUNDS, chat_template=MARKED)
    config = json.dumps({"chat_template": template}).encode()
    picker.set_input_files(upload("tokenizer_config.json", config))
    panel.get_by_label("budget", exact=True).fill("41")
    options = {"chat_template": template, "budget": 41}
    assert expect_prompt(panel, TWO_ROUNDS, **options).startswith("42")
    panel.get_by_role("button", name="Copy input_ids and labels").click()
    expected = expected_chat(
        reference("smollm2"), TWO_ROUNDS, return_assistant_tokens_mask=True, **options
    )
    assert json.loads(clipboard(screen)) == {
        "input_ids": expected["ids"],
        "labels": expected["labels"],
    }
