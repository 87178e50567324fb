"""Prunes a vocabulary to a corpus, proves the result, and finds what it has lost."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from tokplay.support.console import step
from tokplay.training import proof
from tokplay.training.folder import Folder, Original
from tokplay_core.api.tokenizer import Tokenizer
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError, UnsupportedError
from tokplay_core.training.corpus import batches
from tokplay_core.training.departures import compare_with_gguf
from tokplay_core.training.parts import parts_of
from tokplay_core.training.pruning import choose_entries
from tokplay_core.training.renumbering import with_only
from tokplay_core.unicode.scripts import script_of
from tokplay_core.work import finish

_SYSTEM, _USER, _ASSISTANT = (
    {"role": role, "content": "a"} for role in ("system", "user", "assistant")
)
_CHATS = ([_USER], [_USER, _ASSISTANT, _USER], [_SYSTEM, _USER, _ASSISTANT])


def require_prunable(codec: Codec, name: str, size: int | None) -> None:
    if codec.pipeline.model.name == "WordLevel":
        raise UnsupportedError(
            f"{name} uses WordLevel, and only BPE, Unigram and WordPiece can be pruned."
        )
    if size is not None and size >= codec.size:
        raise TokplayError(f"{name} has only {codec.size:,} entries. Give a smaller --vocab-size.")


def _lines(texts: Sequence[str]) -> list[str]:
    """A corpus may be fed whole or line by line, and a line's ends can be cut in either way."""
    return [line for text in texts for line in text.splitlines()]


def pruned(codec: Codec, texts: Sequence[str], size: int | None) -> tuple[Codec, list[int]]:
    """The new tokenizer, and the old id of each of its entries."""
    counts = _count_ids(codec, texts) | _count_ids(codec, _lines(texts))
    kept = choose_entries(codec, counts, size, _template_ids(codec))
    return Codec(with_only(codec.export, kept)), kept


def _count_ids(codec: Codec, texts: Sequence[str]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for batch, _ in batches(texts):
        for encoding in codec.body_each(batch):
            counts.update(encoding.ids)
    return counts


def _template_ids(codec: Codec) -> set[int]:
    """The chat template writes words of its own, such as "assistant", that no corpus may have."""
    ids: set[int] = set()
    for messages in _CHATS if "chat_template" in codec.settings else ():
        with suppress(TokplayError):
            ids.update(Tokenizer(codec, "").chat(messages)["ids"])
    return ids


def proved_folder(
    original: Original, new: Codec, kept: list[int], texts: Sequence[str], *, same_cut: bool
) -> Folder:
    old, texts = original.codec, list(dict.fromkeys([*texts, *_lines(texts)]))
    gguf_notes = finish(compare_with_gguf(old, original.in_library, texts))
    was_reachable = parts_of(original.in_library.pipeline.model).is_reachable
    model = new.pipeline.model
    # A BPE entry with a mark such as "</w>" is not a word that could be tried alone.
    can_try = not (model.name == "BPE" and (model.prefix or model.suffix))
    entries = {
        n: model.tokens[n] or ""
        for n, old_id in enumerate(kept)
        if can_try and not new.vocabulary.is_added(n) and was_reachable(old_id)
    }

    def prove(loaded: Any) -> None:
        proof.require_same_tokenizer(loaded, new, texts)
        proof.require_reachable(loaded, entries)
        if same_cut:
            proof.require_old_ids(loaded, old, texts, kept)
        else:
            proof.require_old_decoding(loaded, old, texts)

    change = f"{old.size - new.size:,} entries were removed from the vocabulary"
    with step("Proving the result with transformers"):
        files, notes = original.adapted(new.export, [[old_id] for old_id in kept], change, prove)
    return Folder(files, notes + gguf_notes)


def lost_characters(old: Codec, new: Codec) -> dict[str, str]:
    """By script, the characters that could be encoded and now are unknown or dropped."""
    spelt = (old.vocabulary.text_of(n) for n in range(old.vocabulary.id_limit))
    lost: dict[str, str] = defaultdict(str)
    for character in sorted(set().union(*spelt)):
        if _can_encode(old, character) and not _can_encode(new, character):
            lost[script_of(character).replace("Any", "Unknown")] += character
    return dict(sorted(lost.items(), key=lambda item: -len(item[1])))


def _can_encode(codec: Codec, character: str) -> bool:
    try:
        ids = codec.body(character).ids
    except TokplayError:
        return False
    return codec.unknown_id not in ids and any(codec.vocabulary.bytes_of(n).strip() for n in ids)
