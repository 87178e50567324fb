"""Whether a model that is trained on the chat template learns to stop, and is stopped."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tokplay_core.chat.messages import Conversation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.health.chats import ANSWER, Messages, prompt_of
from tokplay_core.health.findings import Example, Finding, Severity, quote, spell_ids
from tokplay_core.health.roles import role_id

if TYPE_CHECKING:
    from tokplay_core.chat.prompt import Prompt

_GENERATION_CONFIG = "generation_config.json"


def check_file(tokenizer: Codec) -> Iterator[Finding]:
    if tokenizer.settings.get("stop_ids") == []:
        yield Finding(
            "stop-token-mismatch",
            "warning",
            f"No eos_token_id can be read from {tokenizer.settings['stop_ids_file']}.",
            "Generation may not stop where the model is trained to.",
            "Make the file valid JSON, with a whole number or a list of them as its eos_token_id.",
            [],
        )


def check_chat(tokenizer: Codec, messages: Messages, prompt: Prompt) -> Iterator[Finding]:
    ending = prompt.text.rpartition(ANSWER)[2]
    ids = tokenizer.encoding(ending, add_special_tokens=False).ids.tolist()
    written = [it for it in ids if _is_marker(tokenizer, it)] or _between_turns(tokenizer, messages)
    example: Example = {
        "messages": messages,
        "result": f"has {quote(ending[-60:])} after the answer",
    }
    stop_ids = tokenizer.settings.get("stop_ids", [])
    if not set(stop_ids).intersection([*ids, *written]):
        end_id = role_id(tokenizer, "eos")
        if end_id is not None and end_id not in ids:
            yield _end_token_missing(tokenizer, written, example)
        if stop_ids and written:
            # Without a generation_config.json, one may merely not have been given.
            is_sure = _stop_file(tokenizer) == _GENERATION_CONFIG
            severity: Severity = "error" if is_sure else "warning"
            yield _mismatch(tokenizer, severity, "the chat template", written[0], example)
    yield from _end_not_trained(messages, prompt)


def check_plain_text(tokenizer: Codec) -> Iterator[Finding]:
    """With no template, it is the end token that closes a text in training."""
    end_id = role_id(tokenizer, "eos")
    if end_id is None or _stop_file(tokenizer) != _GENERATION_CONFIG:
        return
    if (stop_ids := tokenizer.settings["stop_ids"]) and end_id not in stop_ids:
        example: Example = {"text": tokenizer.settings["roles"]["eos"], "result": f"is id {end_id}"}
        yield _mismatch(tokenizer, "warning", "the tokenizer", end_id, example)


def _stop_file(tokenizer: Codec) -> str:
    return tokenizer.settings.get("stop_ids_file", "").lower()


def _is_marker(tokenizer: Codec, token_id: int) -> bool:
    vocabulary = tokenizer.vocabulary
    return vocabulary.is_added(token_id) and bool(vocabulary.text_of(token_id).strip())


def _between_turns(tokenizer: Codec, messages: Messages) -> list[int]:
    """Some templates close no turn, and their model stops by opening the next one."""
    with suppress(TokplayError):
        prompt = prompt_of(tokenizer, Conversation([*messages, *messages[-2:]]))
        places = [end.position for end in prompt.ends_of_turns[:1]]
        return [prompt.encoding.ids[at] for at in places if at is not None]
    return []


def _end_token_missing(tokenizer: Codec, written: Sequence[int], example: Example) -> Finding:
    end = quote(tokenizer.settings["roles"]["eos"])
    return Finding(
        "eos-not-in-template",
        "warning",
        f"The chat template never ends an answer with the end token, {end}.",
        "A model that is trained on this template does not write the token that stops generation, "
        "so it runs on.",
        f"Make {spell_ids(tokenizer, written[:1])} the eos_token, or add it to "
        f"{_GENERATION_CONFIG}'s eos_token_id."
        if written
        else "Write {{ eos_token }} after each assistant message in the template.",
        [example],
    )


def _mismatch(
    tokenizer: Codec, severity: Severity, writer: str, end_id: int, example: Example
) -> Finding:
    def named(token_id: int) -> str:
        token = tokenizer.id_to_token(token_id)
        return f"id {token_id} ({'no token' if token is None else quote(token)})"

    stops = " or ".join(map(named, tokenizer.settings["stop_ids"]))
    return Finding(
        "stop-token-mismatch",
        severity,
        f"{tokenizer.settings['stop_ids_file']} stops generation at {stops}, but {writer} ends "
        f"with {named(end_id)}.",
        "Generation does not stop where the model is trained to, so it runs on.",
        f"Add {end_id} to eos_token_id in {_GENERATION_CONFIG}.",
        [example],
    )


def _end_not_trained(messages: Messages, prompt: Prompt) -> Iterator[Finding]:
    if prompt.mask_is_derived:
        return
    masked = [it.position for it in prompt.ends_of_turns if it.state == "masked"]
    if masked and masked[0] is not None:
        token = quote(prompt.token(masked[0]))
        yield Finding(
            "end-not-trained",
            "error",
            f"The template's {{% generation %}} block leaves out the end-of-turn token, {token}.",
            "Training on the assistant's turns alone masks that token, so the model does not learn "
            "to stop.",
            "Move {% endgeneration %} to after that token.",
            [{"messages": messages, "result": f"is not trained on the {token} after the answer"}],
        )
