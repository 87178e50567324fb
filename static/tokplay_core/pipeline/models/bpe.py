"""BPE as `tokenizers` has it: a ranked list of pairs to merge."""

from __future__ import annotations

from itertools import accumulate

from tokplay_core.export.components import Spec, field
from tokplay_core.lazy import lazy
from tokplay_core.pipeline.models.base import BYTE_TOKENS, SPACE_MARKER, Token, as_array
from tokplay_core.pipeline.models.merging import PUNCTUATION, MergingModel, sticky_characters
from tokplay_core.unicode.text import byte_owners


class BPE(MergingModel):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        merges = field(spec, "merges", dict)
        self.merges = {side: as_array("i", merges[side]) for side in ("left", "right", "merged")}
        self.spec["merges"] = self.merges
        self.fuses_unknowns = field(spec, "fuse_unk", bool, False)
        self.ignore_merges = field(spec, "ignore_merges", bool, False)
        self.overruns = self.byte_fallback and bool(self.prefix or self.suffix)
        self.is_plain = not (self.ignore_merges or self.prefix or self.suffix or self.aliases)
        """Whether each token is just its characters, joined by merges."""

    @lazy
    def _rules(self) -> dict[tuple[int, int], tuple[int, int]]:
        """A merge that is listed twice takes its later rank."""
        lefts, rights, merged = self.merges.values()
        return dict(zip(zip(lefts, rights, strict=True), enumerate(merged), strict=True))

    def rule(self, word: str, left: Token, right: Token) -> tuple[int, int] | None:
        return self._rules.get((left.id, right.id))

    def tokenize(self, word: str) -> list[Token]:
        if self.ignore_merges and word in self.ids:
            return [Token(self.ids[word], 0, len(word))]
        owners = byte_owners(word)
        return [
            Token(token_id, owners[start], owners[end - 1] + 1)
            if end <= len(owners)
            else Token(token_id, ~start, ~end)
            for token_id, start, end in self.merge(word)[0]
        ]

    def spellings(self, word: str) -> list[str]:
        """Each character as the vocabulary would list it at its place in the word."""
        spelt = [word[0], *(self.prefix + character for character in word[1:])]
        spelt[-1] += self.suffix
        return spelt

    def symbols(self, word: str) -> list[Token]:
        """As in the library, spans are sums of bytes, so a dropped character shifts later ones."""
        found: list[tuple[int, int]] = []
        unknown_size = 0  # An unknown waits, since the next may fuse with it.
        for character, symbol in zip(word, self.spellings(word), strict=True):
            size, is_known = len(character.encode()), symbol in self.ids
            if not is_known and (fallback := self.fallback_ids(symbol)):
                # These overtake a waiting unknown, as they do in the library.
                found += [(byte_id, 1) for byte_id in fallback]
                continue
            if unknown_size and (is_known or not self.fuses_unknowns):
                found.append((self.require_unknown_id(word), unknown_size))
                unknown_size = 0
            if is_known:
                found.append((self.ids[symbol], size))
            elif self.unknown_token is not None:
                unknown_size += size
        if unknown_size:
            found.append((self.require_unknown_id(word), unknown_size))
        ends = accumulate(size for _, size in found)
        return [Token(n, end - size, end) for (n, size), end in zip(found, ends, strict=True)]

    def find_sticky(self) -> dict[str, str] | None:
        """What `sticky_characters` gives, or None if no cut is provable."""
        has_all_bytes = self.byte_fallback and all(name in self.ids for name in BYTE_TOKENS)
        if not self.is_plain or (self.unknown_token is None and not has_all_bytes):
            return None
        marks = (SPACE_MARKER, *PUNCTUATION)
        if SPACE_MARKER not in self.ids or (self.unknown_token or "").startswith(marks):
            return None
        # These end in other characters than the text they stand for.
        stand_ins = (*BYTE_TOKENS, *filter(None, [self.unknown_token]))
        tokens, seams = [token or "" for token in self.tokens], set()
        marked = {number for number, token in enumerate(tokens) if token.startswith(marks)}
        for left_id, right_id in zip(self.merges["left"], self.merges["right"], strict=True):
            if right_id in marked:
                left = tokens[left_id]
                if not left or left.endswith(stand_ins):
                    return None
                seams.add(left[-1] + tokens[right_id][0])
        return sticky_characters(seams, self.ids)


def with_fresh_cuts(model: Spec) -> Spec:
    """For a model whose entries, merges or options were changed, so that its cuts may be unsafe."""
    has_cuts = model["type"] == "BPE" and model.get("sticky")
    return {**model, "sticky": BPE(model).find_sticky()} if has_cuts else model
