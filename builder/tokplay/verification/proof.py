"""The record of a passed verification, which the page shows and replays."""

from collections.abc import Sequence
from typing import TypedDict

from tokplay.references.base import Reference
from tokplay.verification.cases import hard_texts, replay_texts
from tokplay.verification.chats import check_chats
from tokplay.verification.compare import check_details, check_texts
from tokplay.verification.pictures import PictureProof, check_pictures
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError


class ReplayCase(TypedDict):
    text: str
    ids: list[int]
    offsets: list[list[int]]
    decoded: str


class Proof(TypedDict):
    cases: int
    replay: list[ReplayCase]
    pictures: PictureProof | None


def prove(tokenizer: Codec, reference: Reference, texts: Sequence[str]) -> Proof:
    """Check the built-in texts and chats, and `texts`, or raise MismatchError."""
    added_tokens = reference.added_tokens()
    cases = check_texts(tokenizer, reference, dict.fromkeys([*hard_texts(added_tokens), *texts]))
    if not cases:
        raise TokplayError(f"{reference.library} can encode none of the texts with this tokenizer.")
    check_details(tokenizer, reference, replay_texts(added_tokens))
    cases += check_chats(tokenizer, reference)
    replay: list[ReplayCase] = []
    for text in replay_texts(added_tokens):
        if check_texts(tokenizer, reference, [text]):
            ids, _, offsets = reference.encode(text, add_special_tokens=True)
            if offsets is not None:
                decoded = reference.decode(ids, skip_special_tokens=False)
                spans = [list(span) for span in offsets]
                replay.append({"text": text, "ids": ids, "offsets": spans, "decoded": decoded})
    return {"cases": cases, "replay": replay, "pictures": check_pictures(tokenizer, reference)}
