"""The tokens that pad a text, and those that the post-processor puts around it."""

from __future__ import annotations

from collections.abc import Iterator

from tokplay_core.codec import Codec
from tokplay_core.health.findings import Example, Finding, quote

_ADD_PAD = (
    'Add one with add_special_tokens({"pad_token": "<pad>"}) and resize the embeddings, or name '
    "an unused special token as the pad token."
)


def role_id(tokenizer: Codec, role: str) -> int | None:
    token = tokenizer.settings.get("roles", {}).get(role)
    return None if token is None else tokenizer.token_to_id(token)


def check(tokenizer: Codec) -> Iterator[Finding]:
    yield from _padding(tokenizer)
    yield from _post_processor(tokenizer)


def _padding(tokenizer: Codec) -> Iterator[Finding]:
    pad = role_id(tokenizer, "pad")
    if pad is None:
        yield Finding(
            "no-pad-token",
            "note",
            "There is no pad token.",
            "Batches cannot be padded until one is set, and the end token is a risky stand-in.",
            _ADD_PAD,
            [],
        )
    elif pad == role_id(tokenizer, "eos"):
        token = tokenizer.settings["roles"]["pad"]
        yield Finding(
            "pad-equals-eos",
            "warning",
            f"The pad token is also the end token, {quote(token)}.",
            "A data collator that masks padding by its id masks every end token too, so the model "
            "does not learn to stop.",
            f"Use a separate pad token, or mask by the attention mask. {_ADD_PAD}",
            [{"text": token, "result": f"is id {pad}, for both padding and the end of a text"}],
        )


def _post_processor(tokenizer: Codec) -> Iterator[Finding]:
    """A post-processor carries ids of its own, which go stale when the vocabulary changes."""
    around = tokenizer.encoding("")
    examples: list[Example] = []
    for token, token_id in dict.fromkeys(zip(tokenizer.spell(around), around.ids, strict=True)):
        if tokenizer.token_to_id(token) != token_id:
            actual = tokenizer.id_to_token(token_id)
            meaning = "no token" if actual is None else quote(actual)
            examples.append(
                {"text": "a", "result": f"gets {quote(token)} as id {token_id}, which is {meaning}"}
            )
    if examples:
        yield Finding(
            "post-processor-ids",
            "error",
            "The post-processor gives its special tokens other ids than the vocabulary does.",
            "Every text starts or ends with the wrong token.",
            "Build the post-processor again, with the ids that token_to_id gives.",
            examples,
        )
