"""Compare the ids of chats that hold pictures with those of the model's processor."""

from typing import Any, TypedDict

from tokplay.references.base import LibraryError, Reference
from tokplay.verification.compare import MismatchError, describe
from tokplay_core.api.tokenizer import Tokenizer
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError

# Each list is one chat's pictures: a screen, a tiny one and a thin one, rounding ties, a photo.
_SIZES = [[(1920, 1080)], [(20, 14), (90, 1500)], [(1078, 70), (1040, 80)], [(1536, 2049)]]


class PictureProof(TypedDict):
    cases: int
    obstacle: str | None
    """Why no case could be compared."""


def check_pictures(tokenizer: Codec, reference: Reference) -> PictureProof | None:
    """None for a tokenizer that has no rule for pictures."""
    if not (name := tokenizer.settings.get("pictures", {}).get("processor")):
        return None
    try:
        processor = reference.processor(name)
    except LibraryError as error:
        return {"cases": 0, "obstacle": str(error)}
    cases, obstacle = 0, None
    for sizes in _SIZES:
        messages = _chat(sizes)
        try:
            expected = processor.chat_ids(messages)
        except LibraryError as error:
            obstacle = str(error)
            continue
        # A template may write the time, so a difference counts only if it comes twice.
        if _difference(tokenizer, messages, expected) and (
            difference := _difference(tokenizer, messages, processor.chat_ids(messages))
        ):
            pictures = " and ".join(f"{width} × {height}" for width, height in sizes)
            raise MismatchError(
                f"tokplay differs from {name} on a chat with pictures of {pictures}.\n{difference}"
            )
        cases += 1
    return {"cases": cases, "obstacle": None if cases else obstacle}


def _chat(sizes: list[tuple[int, int]]) -> list[dict[str, Any]]:
    pictures = [{"type": "image", "width": width, "height": height} for width, height in sizes]
    return [{"role": "user", "content": [*pictures, {"type": "text", "text": "What is this?"}]}]


def _difference(
    tokenizer: Codec, messages: list[dict[str, Any]], expected: list[int]
) -> str | None:
    try:
        ids = Tokenizer(tokenizer).chat(messages, add_generation_prompt=True)["ids"]
    except TokplayError as error:
        return f"  tokplay refuses it: {error}"
    return None if ids == expected else describe("ids", ids, expected, "transformers")
