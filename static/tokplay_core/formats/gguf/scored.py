"""llama.cpp's SentencePiece vocabulary, "llama": the pair that spells the best token merges."""

from __future__ import annotations

import re
from collections import Counter
from itertools import groupby

from tokplay_core.export.components import Spec
from tokplay_core.formats.gguf.header import Header
from tokplay_core.formats.gguf.stages import ADD_SPACE, MARK_SPACES, marker_decoder
from tokplay_core.formats.gguf.tokens import KEY, Tokens
from tokplay_core.pipeline.models.base import BYTE_TOKENS, SPACE_MARKER
from tokplay_core.pipeline.models.merging import sticky_characters

_DOUBLED = re.compile(r"(.)\1", re.DOTALL)

_Cuts = dict[str, list[int]]
"""For each token that merging may make, the places where its last two parts may meet."""


def scored_stages(header: Header, tokens: Tokens) -> Spec:
    scores, cuts = tokens.scores(), _find_cuts(tokens)
    seams = {text[at - 1 : at + 1] for text, places in cuts.items() for at in places}
    sticky = sticky_characters(seams, tokens.ids)
    model: Spec = {"tokens": tokens.texts, "byte_fallback": True, "sticky": sticky}
    if merges := _as_merges(tokens, scores, cuts):
        model |= {"type": "BPE", "merges": merges}
    else:
        model |= {"type": "ScoredBPE", "scores": scores}
    prefixed = header.get(KEY + "add_space_prefix", bool, True)
    return {
        "model": model,
        "normalizer": {"type": "Sequence", "normalizers": [ADD_SPACE] * prefixed + [MARK_SPACES]},
        "decoder": marker_decoder(prefixed=prefixed),
    }


def _find_cuts(tokens: Tokens) -> _Cuts:
    cuts: _Cuts = {}
    lengths = {1}  # Spares a very long token its quadratic slicing.
    for text in sorted(tokens.texts, key=len):
        # No word holds a space, and user-defined tokens are cut out before a ▁ is put in.
        if " " in text or (tokens.is_user_defined(tokens.ids[text]) and SPACE_MARKER not in text):
            continue
        size = len(text)
        places = [
            at
            for at in range(1, size)
            if at in lengths
            and (at == 1 or text[:at] in cuts)
            and (at == size - 1 or text[at:] in cuts)
        ]
        if places:
            cuts[text] = places
            lengths.add(size)
    return cuts


def _as_merges(tokens: Tokens, scores: list[float], cuts: _Cuts) -> dict[str, list[int]] | None:
    """A ranked list of merges that gives the same tokens, if there is one. The kernel runs that.

    Of two pairs with one score, the left one merges first, which a rank cannot say. Two ways to
    make one token do not matter, since merging always arrives at a token by the same last step.
    """
    ids = tokens.ids
    if not all(name in ids and name not in cuts for name in BYTE_TOKENS):
        return None
    ranked = sorted(cuts, key=lambda text: (-scores[ids[text]], -len(text)))
    groups = (list(group) for _, group in groupby(ranked, lambda text: scores[ids[text]]))
    if ties := [group for group in groups if len(group) > 1]:
        doubled = Counter(letter for text in cuts for letter in set(_DOUBLED.findall(text)))
        if not all(_grow_in_turn(tied, doubled) for tied in ties):
            return None
    try:
        return {
            "left": [ids[text[:at]] for text in ranked for at in cuts[text]],
            "right": [ids[text[at:]] for text in ranked for at in cuts[text]],
            "merged": [ids[text] for text in ranked for _ in cuts[text]],
        }
    except KeyError:  # A character that is no token by itself.
        return None


def _grow_in_turn(tied: list[str], doubled: Counter[str]) -> bool:
    """Whether these are all the runs of some characters, as Llama 2's runs of ▁ are.

    The leftmost run then grows to full length before the next starts, so the longest ranks first.
    `doubled` counts the tokens that hold a character twice in a row.
    """
    counts = Counter(text[0] for text in tied)
    runs = {letter * size for letter, count in counts.items() for size in range(2, count + 2)}
    return runs == set(tied) and all(doubled[letter] == counts[letter] for letter in counts)
