"""What must hold of an extended or pruned tokenizer. `loaded` is always transformers' own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tokplay.verification.cases import hard_texts
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.training.corpus import batches


class ProofError(TokplayError):
    def __init__(self, fault: str) -> None:
        super().__init__(
            f"Nothing was written, since the result failed its proof: {fault}. Please report this."
        )


def vocabulary_of(codec: Codec) -> dict[str, int]:
    added = {token.content: token.id for token in codec.pipeline.added.tokens}
    return codec.pipeline.model.ids | added


def require_same_tokenizer(loaded: Any, codec: Codec, texts: Sequence[str]) -> None:
    """transformers has the vocabulary, special tokens and template of `codec`, and its ids."""
    found, wanted = loaded.get_vocab(), vocabulary_of(codec)
    for token, _ in found.items() ^ wanted.items():
        raise ProofError(f"{token!r} has the id {found.get(token)}, not {wanted.get(token)}")
    for role, (token, token_id) in codec.roles().items():
        if getattr(loaded, f"{role}_token_id") != token_id:
            raise ProofError(f"{token!r} is no longer the {role} token")
    if (loaded.chat_template or None) != codec.settings.get("chat_template"):
        raise ProofError("the chat template has changed")
    for text, ids in encoded(loaded, [*awkward_texts(codec), *texts]):
        if ids != codec.encoding(text).ids.tolist():
            raise ProofError(f"transformers gives other ids than tokplay for {text[:60]!r}")


def require_old_ids(
    loaded: Any, old: Codec, texts: Sequence[str], old_ids: Sequence[int] | None = None
) -> None:
    """The texts are cut as before. `old_ids` has the old id of each new one, if they moved."""
    for text, ids in encoded(loaded, texts):
        if [old_ids[n] if old_ids else n for n in ids] != old.encoding(text).ids.tolist():
            raise ProofError(f"{text[:60]!r} is cut in another way")


def require_old_decoding(loaded: Any, old: Codec, texts: Sequence[str]) -> None:
    for text, ids in encoded(loaded, texts):
        before = old.encoding(text).ids
        # What was unknown may now be spelt.
        if old.unknown_id not in before and loaded.decode(ids) != old.decode(before):
            raise ProofError(f"{text[:60]!r} decodes in another way")


def require_reachable(loaded: Any, entries: Mapping[int, str]) -> None:
    """Without `ignore_merges`, which would take any entry whole."""
    model = loaded.backend_tokenizer.model
    ignored = getattr(model, "ignore_merges", False)
    if ignored:
        model.ignore_merges = False
    for token_id, token in entries.items():
        if [part.id for part in model.tokenize(token)] != [token_id]:
            raise ProofError(f"no text gives the entry {token!r}")
    if ignored:
        model.ignore_merges = True


def awkward_texts(codec: Codec) -> list[str]:
    """Those of the built-in hard texts that this tokenizer takes."""
    texts = hard_texts([token.content for token in codec.pipeline.added.tokens])
    return list(encodable(codec, texts))


def encoded(loaded: Any, texts: Sequence[str]) -> Iterator[tuple[str, list[int]]]:
    for batch, _ in batches(texts):
        result = loaded(list(batch), return_attention_mask=False, verbose=False)
        yield from zip(batch, result["input_ids"], strict=True)


def encodable(codec: Codec, texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        try:
            codec.count(text)
        except TokplayError:
            continue
        yield text
