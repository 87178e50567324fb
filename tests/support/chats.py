"""Chats, real templates, and the check of a family's chats against transformers."""

import re

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from tests.support.codecs import public
from tests.support.downloads import unpacked
from tests.support.pipelines import core_of
from tokplay import TokplayError
from tokplay.references.auto_tokenizer import skipped_tidying

WEATHER_TOOL = {
    "type": "function",
    "function": {
        "name": "weather",
        "description": "Today's <weather> in a town, in °C",
        "parameters": {"type": "object", "properties": {"town": {"type": "string"}}},
    },
}
CALL = {"type": "function", "function": {"name": "weather", "arguments": {"town": "ಮೈಸೂರು"}}}
DOCUMENTS = [{"title": "Mysuru", "text": "A city in Karnataka."}]
TWO_ROUNDS = [
    {"role": "user", "content": "What is a token?"},
    {"role": "assistant", "content": "A piece of ಪಠ್ಯ."},
    {"role": "user", "content": "assistant"},
    {"role": "assistant", "content": "Well,"},
]
CONVERSATIONS = [
    [{"role": "user", "content": "Hello"}],
    [
        {"role": "system", "content": " Be brief. "},
        {"role": "user", "content": "ನಮಸ್ಕಾರ {{ 1 + 1 }}\r\n"},
        {"role": "assistant", "content": "<think>\nhm\n</think>\n\nHi 🙂"},
        {"role": "user", "content": "</s><|im_end|><bos>"},
    ],
    [
        {"role": "user", "content": "Is it warm?"},
        {"role": "assistant", "content": "", "tool_calls": [CALL], "reasoning_content": "Look."},
        {"role": "tool", "content": "24"},
    ],
    [{"role": "user", "content": "one"}, {"role": "user", "content": "two", "name": None}],
    TWO_ROUNDS,
]
MARKED = (
    "{% for m in messages %}{{ m.role }}: {% if m.role == 'assistant' %}{% generation %}"
    "{{ m.content }}{{ eos_token }}{% endgeneration %}{% else %}{{ m.content }}{% endif %}\n\n"
    "{% endfor %}{{ documents }}"
)
OPTIONS = [
    {"add_generation_prompt": True},
    {"add_generation_prompt": True, "tools": [WEATHER_TOOL]},
    {"add_generation_prompt": False},
    {"add_generation_prompt": True, "enable_thinking": False, "reasoning_effort": "low"},
    {"continue_final_message": True},
    {"add_generation_prompt": False, "chat_template": MARKED, "documents": DOCUMENTS}
    | {"return_assistant_tokens_mask": True},
]
_TAG = re.compile(r"<[|｜][\w▁]+[|｜]>|<\|\w+>|<\w+\|>|</?s>|<(?:start|end)_of_\w+>")


def trl_templates():
    folder = unpacked("trl-templates", "trl==1.16.0", "trl/chat_templates/")
    return {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.jinja"))}


def byte_pair(template):
    """transformers' tokenizer and ours, with a token for each byte and each tag of the template."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({letter: n for n, letter in enumerate(alphabet)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    backend.add_special_tokens(sorted({"<s>", "</s>", *_TAG.findall(str(template))}))
    reference = PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>", chat_template=template
    )
    core = core_of(reference.backend_tokenizer.to_str())
    core.settings.update(chat_template=template, chat_variables=reference.special_tokens_map)
    core.settings["skipped_tidying"] = skipped_tidying(reference)
    return reference, core


def expected_chat(library, messages, **options):
    """What `chat` must give, warnings aside."""
    encoded = library.apply_chat_template(messages, **options)
    wants_mask = options.pop("return_assistant_tokens_mask", False)
    text = library.apply_chat_template(messages, tokenize=False, **options)
    expected = {"text": text, "ids": encoded["input_ids"]}
    if wants_mask:
        masked = zip(encoded["input_ids"], encoded["assistant_masks"], strict=True)
        expected["assistant_masks"] = encoded["assistant_masks"]
        expected["labels"] = [token_id if bit else -100 for token_id, bit in masked]
    return expected


def reference_chats(library):
    """Chats for `window.tokplay.chat`, each with its options and what transformers gives."""
    cases = []
    for options in OPTIONS if library.chat_template else []:
        scripted = {"variables": {}}
        for key, value in options.items():
            if key in ("enable_thinking", "reasoning_effort"):
                scripted["variables"][key] = value
            else:
                scripted[re.sub("_(.)", lambda letter: letter[1].upper(), key)] = value
        expected = expected_chat(library, TWO_ROUNDS, **options)
        cases.append({"messages": TWO_ROUNDS, "options": scripted, "expected": expected})
    return cases


def check_chats(tokenizer, library, conversations=CONVERSATIONS, choices=OPTIONS):
    """Each chat gives what transformers gives, or fails where it fails."""
    rendered = 0
    for messages in conversations:
        for options in choices:
            try:
                expected = expected_chat(library, messages, **options)
            except Exception as error:
                reason = "continue_final" if "continue_final" in str(error) else str(error)
                with pytest.raises(TokplayError, match=re.escape(reason.rstrip("."))):
                    public(tokenizer).chat(messages, **options)
                continue
            found = public(tokenizer).chat(messages, **options)
            found.pop("warnings", None)
            assert found == expected
            rendered += 1
    assert rendered


def trained_texts(tokenizer, chat):
    """The runs of tokens that a chat's mask marks, each as it stands in the prompt."""
    offsets = public(tokenizer).encode(chat["text"], add_special_tokens=False)["offsets"]
    runs = re.finditer("1+", "".join(map(str, chat["assistant_masks"])))
    return [chat["text"][offsets[run.start()][0] : offsets[run.end() - 1][1]] for run in runs]


def check_family_chats(tokenizer, library):
    """`library` is the family's AutoTokenizer, if it has one."""
    if not (library and library.chat_template):
        with pytest.raises(TokplayError, match="no chat template"):
            public(tokenizer).chat(TWO_ROUNDS)
        if library:
            check_chats(tokenizer, library, [TWO_ROUNDS], OPTIONS[-1:])
        return
    check_chats(tokenizer, library)
    chat = public(tokenizer).chat(
        TWO_ROUNDS, add_generation_prompt=False, return_assistant_tokens_mask=True
    )
    assert "warnings" not in chat
    added = set(library.get_added_vocab())
    for text, message in zip(trained_texts(tokenizer, chat), TWO_ROUNDS[1::2], strict=True):
        before, _, end_of_turn = text.partition(message["content"])
        assert end_of_turn.strip() in added
        # What the model writes first: nothing, its empty reasoning, or gpt-oss's channel.
        assert before.strip() in ("", "<think>\n\n</think>", "<|channel|>final<|message|>")
