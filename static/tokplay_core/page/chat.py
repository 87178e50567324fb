"""The Chat tab. JSON arrives as text: JavaScript would turn 1.0 into 1, and reorder some keys."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from io import BufferedReader
from itertools import compress, takewhile
from typing import Any

from tokplay_core.chat.estimate import CLOSING, estimate
from tokplay_core.chat.failures import TemplateFailedError
from tokplay_core.chat.losses import name_messages
from tokplay_core.chat.mask import NoMaskError
from tokplay_core.chat.messages import (
    EXTRA_KEYS,
    Conversation,
    from_sharegpt,
    is_request,
    parse_chat,
    read_conversation,
    request_body,
    role_of,
)
from tokplay_core.chat.parts import is_picture, parts_of, with_parts
from tokplay_core.chat.prompt import Prompt
from tokplay_core.chat.render import choose_template, token_variables
from tokplay_core.chat.support import has_estimate
from tokplay_core.chat.variables import Variable, find_variables
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.companions import template_in_file
from tokplay_core.page.drawable import drawable
from tokplay_core.page.vision import measure
from tokplay_core.parsing import parse_json

_REWRITES = "This template rewrites the messages, so the content count is an estimate."
_NUMBER_OR_QUOTED = re.compile(r'-?(0|[1-9][0-9]*)(\.[0-9]+)?|"[^"\\]*"')
_OPEN_ENDED = "There is no loss mask while the last message is continued."


def outline(text: str, name: str = "The chat") -> dict[str, Any]:
    """A chat for the editor. Each value stays JSON text, so that an edit disturbs no other."""
    parsed = _parse_chat(text, name)
    chat, _ = read_conversation(parsed, name)
    return {
        "messages": [_entries(from_sharegpt(message)) for message in chat.messages],
        "others": _entries(_beside_messages(parsed)),
    }


def with_picture(text: str, files: list[BufferedReader], message: int | None = None) -> str:
    """The chat's JSON with the picture's size in one message, or else in the open question."""
    picture = {"type": "image", **measure(files)}
    parsed = _parse_chat(text, "The chat") if text.strip() else []
    messages = [dict(from_sharegpt(it)) for it in read_conversation(parsed)[0].messages]
    if message is None:
        if not messages or role_of(messages[-1]) != "user":
            messages.append({"role": "user", "content": ""})
        message = len(messages) - 1
    parts = parts_of(with_parts(messages[message]))
    parts.insert(sum(1 for _ in takewhile(is_picture, parts)), picture)
    messages[message]["content"] = parts
    others = _beside_messages(parsed)
    chat = {"messages": messages, **others} if others else messages
    return json.dumps(chat, ensure_ascii=False, indent=2)


def read_template(data: bytes, name: str) -> str:
    return template_in_file(data, name)


def describe_template(
    tokenizer: Codec, text: str, tools: str, template: str, template_name: str
) -> dict[str, Any]:
    """Apart from `render`, so that a template that fails or never ends can still be read."""
    names, source, variables = _names(tokenizer), "", []
    with suppress(TokplayError):  # `render` tells of it.
        name = template_name if template_name in names else None
        chat = Conversation([])
        if names or "picture_chat_template" in tokenizer.settings:
            with suppress(TokplayError):
                chat, _ = _read_boxes(text, tools, "")
        source = choose_template(tokenizer, name, chat)
    with suppress(TokplayError):
        variables = _variables(tokenizer, template or source)
    return {"names": names, "source": source, "variables": variables}


def render(
    tokenizer: Codec,
    text: str,
    *,
    name: str = "",
    tools: str = "",
    documents: str = "",
    template: str = "",
    template_name: str = "",
    variables: Mapping[str, str] = {},
    add_generation_prompt: bool | None = None,
    continue_final_message: bool = False,
) -> dict[str, Any] | None:
    """A template's failure is an answer, since it comes with a line."""
    chat, notes = _read_boxes(text, tools, documents)
    if not chat.messages:
        return None
    if not template and not tokenizer.settings.get("chat_template") and has_estimate(tokenizer):
        return _estimated(tokenizer, chat, name) | {"notes": notes}
    if chat.request:
        notes.insert(0, f"Not given to the template: {', '.join(chat.request)}.")
    # With a comment before it, an edited template is never taken for a name.
    edited = f"{{##}}{template}" if template and "{" not in template else template
    given = edited or (template_name if template_name in _names(tokenizer) else None)
    try:
        source = choose_template(tokenizer, given, chat)
        chat, more = _with_typed(chat, variables, _variables(tokenizer, source))
        prompt = Prompt(
            tokenizer,
            chat,
            chat_template=given,
            add_generation_prompt=False if continue_final_message else add_generation_prompt,
            continued="content" if continue_final_message else None,
        )
    except TemplateFailedError as error:
        return {"error": {"message": str(error), "line": error.line}}
    mask: dict[str, Any] = (
        {"refusal": _OPEN_ENDED} if continue_final_message else _describe_mask(prompt)
    )
    return {
        "prompt": {
            "tokens": drawable(prompt.text, prompt.encoding),
            "content": list(prompt.content_mask),
            "owners": prompt.owners,
            "mask": mask,
            "picturePositions": prompt.picture_positions,
            "isRequest": is_request(chat.messages),
        },
        "pictures": prompt.image_tokens,
        "rows": _rows(prompt, mask.get("trained", [])),
        "notes": [*prompt.warnings, *notes, *more, *[_REWRITES] * (not prompt.content_is_exact)],
    }


def _beside_messages(parsed: Any) -> dict[str, Any]:
    """What an edit of the messages must leave as it is."""
    if not isinstance(parsed, dict):
        return {}
    kept = (*read_conversation(parsed)[1], *EXTRA_KEYS, "functions")
    return {key: value for key, value in request_body(parsed).items() if key in kept}


def _names(tokenizer: Codec) -> list[str]:
    own = tokenizer.settings.get("chat_template")
    return sorted(own) if isinstance(own, dict) else []


def _variables(tokenizer: Codec, source: str) -> list[Variable]:
    given = token_variables(tokenizer.settings)
    return [variable for variable in find_variables(source) if variable["name"] not in given]


def _parse_chat(text: str, name: str) -> Any:
    return parse_chat(text, name, "Paste one of them, or count them all in the Dataset tab.")


def _read_boxes(text: str, tools: str, documents: str) -> tuple[Conversation, list[str]]:
    chat, _ = read_conversation(_parse_chat(text, "The chat") if text.strip() else [])
    notes = []
    lists = {"tools": chat.tools, "documents": chat.documents}
    for key, box in (("tools", tools), ("documents", documents)):
        if box.strip() and lists[key] is not None:
            notes.append(f"The chat's JSON has {key} of its own, so the {key} box is not used.")
        elif box.strip():
            lists[key] = parse_json(box, f"The list of {key}")
    return chat._replace(tools=lists["tools"], documents=lists["documents"]), notes


def _with_typed(
    chat: Conversation, typed: Mapping[str, str], offered: list[Variable]
) -> tuple[Conversation, list[str]]:
    """A value that was typed for another template has no control on screen, so it is left out."""
    values, notes = dict(chat.variables), []
    for variable in offered:
        name, text = variable["name"], typed.get(variable["name"])
        if name in values:
            notes.append(f"The chat's JSON sets {name} to {json.dumps(values[name])}.")
        elif text:
            values[name] = _typed_value(text, variable)
    return chat._replace(variables=values), notes


def _typed_value(text: str, variable: Variable) -> Any:
    kind = variable["kind"]
    if kind == "text" or (kind == "text or number" and not _NUMBER_OR_QUOTED.fullmatch(text)):
        return text
    try:
        return parse_json(text, f"The value of {variable['name']}")
    except TokplayError:
        if text.lstrip().startswith(("[", "{")):
            raise
        return text


def _rows(prompt: Prompt, mask: Iterable[object]) -> list[dict[str, Any]]:
    """One for each message, and a last one for what the template writes outside them."""
    owners = prompt.owners
    tokens, trained = Counter(owners), Counter(compress(owners, mask))
    content = Counter(compress(owners, prompt.content_mask))
    roles = [*enumerate(map(role_of, prompt.chat.messages)), (None, None)]
    return [
        {"role": role, "tokens": tokens[n], "content": content[n], "trained": trained[n]}
        for n, role in roles
    ]


def _describe_mask(prompt: Prompt) -> dict[str, Any]:
    try:
        trained = list(prompt.loss_mask)
    except NoMaskError as error:
        return {"refusal": str(error)}
    ends: dict[tuple[str, str], list[int]] = {}
    for message, at, state in prompt.ends_of_turns:
        token = "" if at is None else prompt.token(at)
        ends.setdefault((state, token), []).append(message)
    return {
        "trained": trained,
        "labels": prompt.labels,
        "derived": prompt.mask_is_derived,
        "ends": [
            {"state": state, "token": token, "messages": name_messages(messages)}
            for (state, token), messages in ends.items()
        ],
    }


def _estimated(tokenizer: Codec, chat: Conversation, name: str) -> dict[str, Any]:
    counted = estimate(tokenizer, chat, name)
    rows = [
        {"role": it.role, "content": it.content, "tokens": it.tokens} for it in counted.messages
    ]
    outside = {"role": None, "content": 0, "tokens": counted.tools + CLOSING}
    return {"rows": [*rows, outside], "pictures": counted.image_tokens}


def _entries(mapping: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(key, json.dumps(item, ensure_ascii=False, indent=2)) for key, item in mapping.items()]
