"""Gives tokens their ids."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tokplay_core.errors import TokplayError
from tokplay_core.export.components import Spec, field
from tokplay_core.limits import MAX_TOKEN_ID
from tokplay_core.pipeline.added_tokens import FLAGS


def check_id(token: str, token_id: object) -> int:
    if type(token_id) is not int or not 0 <= token_id <= MAX_TOKEN_ID:
        raise TokplayError(
            f"The token {token!r} has the id {token_id!r}. "
            f"Give it a whole number from 0 to {MAX_TOKEN_ID:,}."
        )
    return token_id


def list_by_id(vocabulary: Mapping[str, object]) -> Spec:
    """The export's `tokens`, with None in gaps, and `aliases` for further tokens of one id."""
    ids = [check_id(token, token_id) for token, token_id in vocabulary.items()]
    tokens: list[str | None] = [None] * (max(ids, default=-1) + 1)
    aliases = {}
    for token, token_id in zip(vocabulary, ids, strict=True):
        if tokens[token_id] is None:
            tokens[token_id] = token
        else:
            aliases[token] = token_id
    return {"tokens": tokens, "aliases": aliases} if aliases else {"tokens": tokens}


def number_added_tokens(specs: Iterable[Spec], model: Spec) -> list[Spec]:
    """Number them as `tokenizers` does, which does not trust the ids in the file."""
    ids = {token: token_id for token_id, token in enumerate(model["tokens"]) if token is not None}
    ids.update(model.get("aliases", {}))
    next_id = len(model["tokens"]) if model["type"] == "Unigram" else len(ids)
    added: dict[str, Spec] = {}
    for spec in specs:
        content = field(spec, "content", str)
        if not content:
            continue
        if content not in ids:
            ids[content] = next_id
            next_id += 1
        flags = {flag: True for flag in FLAGS if field(spec, flag, bool, False)}
        if added.get(content, {}).get("special"):
            flags["special"] = True
        added[content] = {"id": ids[content], "content": content, **flags}
    return list(added.values())
