"""How each kind of model gets from one word to its tokens."""

from contextlib import suppress

from tokplay_core.decoding.vocabulary import Vocabulary
from tokplay_core.errors import TokplayError
from tokplay_core.pipeline.models import Model
from tokplay_core.pipeline.models.bpe import BPE
from tokplay_core.pipeline.models.merging import Merge, MergingModel
from tokplay_core.pipeline.models.unigram import Unigram
from tokplay_core.pipeline.models.wordpiece import WordPiece

_LONGEST_RIVAL = 32


def explain_word(model: Model, vocabulary: Vocabulary, word: str) -> dict[str, object]:
    if isinstance(model, MergingModel):
        return _merges(model, vocabulary, word)
    if isinstance(model, WordPiece):
        return _matches(model, word)
    if isinstance(model, Unigram):
        return _lattice(model, word)
    return {"method": "lookup", "found": word in model.ids}


def dropped_by(model: Model, word: str) -> list[int]:
    """Where the characters stand that a BPE with no unknown token cannot spell."""
    if not isinstance(model, BPE) or model.unknown_token is not None:
        return []
    if model.ignore_merges and word in model.ids:
        return []
    return [
        at
        for at, symbol in enumerate(model.spellings(word))
        if symbol not in model.ids and not model.fallback_ids(symbol)
    ]


def _entry(model: Model, token_id: int) -> dict[str, object]:
    return {"id": token_id, "piece": model.tokens[token_id] or ""}


def _merges(model: MergingModel, vocabulary: Vocabulary, word: str) -> dict[str, object]:
    def entry(token_id: int) -> dict[str, object]:
        # Spelt in bytes, most scripts are unreadable. So the whole characters go with the piece.
        text = vocabulary.bytes_of(token_id).decode(errors="replace")
        readable = vocabulary.byte_level and not text.isascii() and "\ufffd" not in text
        return {**_entry(model, token_id), "text": text if readable else ""}

    whole = model.ids.get(word) if model.ignore_merges else None
    symbols: list[int] = [] if whole is None else [whole]
    history: list[Merge] = []
    with suppress(TokplayError):
        merged, merges = model.merge(word)
        # An entry is taken whole. Its merges are shown only if they would arrive there too.
        if whole is None or [token.id for token in merged] == [whole]:
            symbols, history = [symbol.id for symbol in model.symbols(word)], merges
    return {
        "method": "merges",
        "whole": whole is not None,
        "symbols": list(map(entry, symbols)),
        "merges": [{**merge._asdict(), **entry(merge.id)} for merge in history],
    }


def _matches(model: WordPiece, word: str) -> dict[str, object]:
    too_long = len(word) > model.max_word_length
    found = [] if too_long else model.matches(word)
    matches = []
    for token_id, start, end in found:
        prefix = model.prefix if start else ""
        shorter = (prefix + word[start:stop] for stop in range(end - 1, start, -1))
        matches.append(
            {
                **_entry(model, token_id),
                "rest": prefix + word[start:],
                "shorter": [piece for piece in shorter if piece in model.ids],
            }
        )
    reached = found[-1][2] if found else 0
    return {
        "method": "matches",
        "matches": matches,
        "limit": model.max_word_length if too_long else None,
        "stuck": (model.prefix if reached else "") + word[reached:] if word[reached:] else None,
    }


def _lattice(model: Unigram, word: str) -> dict[str, object]:
    def arc(start: int, end: int) -> dict[str, object]:
        token_id = model.ids.get(word[start:end])
        score = model.unknown_score if token_id is None else model.scores[token_id]
        return {
            "id": token_id,
            "piece": word[start:end],
            "start": start,
            "end": end,
            "score": score,
        }

    path = model.best_path(word)
    chosen = set(path)
    rivals = [
        (start, end)
        for start in range(len(word))
        for end in range(start + 1, min(start + _LONGEST_RIVAL, len(word)) + 1)
        if word[start:end] in model.ids and (start, end) not in chosen
    ]
    return {
        "method": "lattice",
        "path": [arc(*span) for span in path],
        "rivals": [arc(*span) for span in rivals],
    }
