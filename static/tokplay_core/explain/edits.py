"""What one stage did to the text, told by the input's characters."""

from collections.abc import Iterable
from typing import NamedTuple

from tokplay_core.pipeline.normalizers import Normalizer
from tokplay_core.pipeline.pre_tokenizers.steps import Piece


class Edit(NamedTuple):
    at: int
    before: str
    after: str
    """Empty where the stage dropped the text."""


def find_edits(before: Iterable[Piece], after: Iterable[Piece]) -> list[Edit]:
    """Both count their origins in the input."""
    old, new = _by_origin(before), _by_origin(after)
    return [Edit(at, text, new.get(at, "")) for at, text in old.items() if new.get(at) != text]


def _by_origin(pieces: Iterable[Piece]) -> dict[int, str]:
    texts: dict[int, str] = {}
    for text, origins in pieces:
        for character, origin in zip(text, origins, strict=True):
            texts[origin] = texts.get(origin, "") + character
    return texts


def normalize(step: Normalizer, piece: Piece) -> Piece:
    if not piece.text:
        return piece
    text, moved = step.normalize(piece.text)
    # After characters deleted at the very start, the library's offsets fall short by as many.
    deleted = 0
    if step.drifts(piece.text):
        while deleted < len(piece.text) and not step.normalize(piece.text[: deleted + 1])[0]:
            deleted += 1
    places = range(len(text)) if moved is None else moved
    last = len(piece.text) - 1
    return Piece(text, [piece.origins[min(max(at, 0) + deleted, last)] for at in places])


def join_fusions(step: Normalizer, edits: list[Edit]) -> list[Edit]:
    """Where several characters became one, such as e and its accent, none was dropped."""

    def is_fused(edit: Edit) -> bool:
        return not edit.after and bool(step.normalize(edit.before)[0])

    joined: list[Edit] = []
    following = None
    for edit in edits:
        if edit.at == following and (
            (is_fused(edit) and (joined[-1].after or is_fused(joined[-1])))
            or (edit.after and is_fused(joined[-1]))
        ):
            at, before, after = joined.pop()
            joined.append(Edit(at, before + edit.before, after + edit.after))
        else:
            joined.append(edit)
        following = edit.at + 1
    return joined
