"""Ids that are skipped, shared, or beyond the model's embeddings."""

from __future__ import annotations

from collections.abc import Iterator

from tokplay_core.codec import Codec
from tokplay_core.health.findings import Example, Finding, quote
from tokplay_core.spelling import plural


def check(tokenizer: Codec) -> Iterator[Finding]:
    yield from _gaps(tokenizer)
    yield from _shared(tokenizer)
    yield from _beyond_embeddings(tokenizer)


def _gaps(tokenizer: Codec) -> Iterator[Finding]:
    vocabulary, model = tokenizer.vocabulary, tokenizer.export["model"]
    empty = [token_id for token_id, token in enumerate(model["tokens"]) if token is None]
    empty += range(len(model["tokens"]), vocabulary.id_limit)
    unused = [token_id for token_id in empty if not vocabulary.is_added(token_id)]
    if not unused:
        return
    runs: list[list[int]] = []
    for token_id in unused:
        if runs and runs[-1][1] == token_id - 1:
            runs[-1][1] = token_id
        else:
            runs.append([token_id, token_id])
    yield Finding(
        "id-gaps",
        # tiktoken's own size counts the gaps, and its encodings leave some on purpose.
        "note" if model["type"] == "Ranks" else "warning",
        f"The ids have gaps: no token has {plural(len(unused), 'id')} below the highest.",
        "Embeddings that are sized by the number of entries are too small for the highest ids.",
        f"Size the embeddings for {vocabulary.id_limit:,} ids, or fill the gaps with placeholders.",
        [
            {
                "result": f"id {first} is unused"
                if first == last
                else f"ids {first} to {last} are unused"
            }
            for first, last in runs
        ],
    )


def _shared(tokenizer: Codec) -> Iterator[Finding]:
    export = tokenizer.export
    tokens = export["model"]["tokens"]
    further = {token["content"]: token["id"] for token in export["added_tokens"]}
    further |= export["model"].get("aliases", {})
    examples: list[Example] = [
        {
            "text": tokenizer.vocabulary.bytes_of(token_id).decode(errors="replace"),
            "result": f"id {token_id} is both {quote(tokens[token_id])} and {quote(token)}",
        }
        for token, token_id in further.items()
        if token_id < len(tokens) and tokens[token_id] not in (None, token)
    ]
    if examples:
        yield Finding(
            "shared-ids",
            "error",
            f"Different tokens have the same id, in {plural(len(examples), 'case')}.",
            "The model cannot tell them apart, and one of them decodes as the other.",
            "Give each token an id of its own. Added tokens are numbered from the count of "
            "entries, so close any gaps in the vocabulary first.",
            examples,
        )


def _beyond_embeddings(tokenizer: Codec) -> Iterator[Finding]:
    vocabulary = tokenizer.vocabulary
    size = tokenizer.settings.get("model_vocab_size")
    # A preset makes another model's tokenizer from this one's files.
    if size is None or tokenizer.export["preset"]:
        return
    beyond = [it for it in range(size, vocabulary.id_limit) if vocabulary.token(it) is not None]
    if beyond:
        yield Finding(
            "ids-beyond-vocab-size",
            "error",
            f"The model's config.json has a vocab_size of {size:,}, which leaves no embedding for "
            f"{plural(len(beyond), 'token')}.",
            "The model fails with an index error on any text that gives one of them.",
            f"Call model.resize_token_embeddings({vocabulary.id_limit}) and save the model again.",
            [
                {"text": vocabulary.bytes_of(it).decode(errors="replace"), "result": f"is id {it}"}
                for it in beyond
            ],
        )
