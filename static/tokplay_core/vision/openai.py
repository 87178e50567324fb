"""OpenAI's published rule for a picture's tokens, in the models that count tiles."""

from __future__ import annotations

import re
from math import ceil

from tokplay_core.errors import UnsupportedError
from tokplay_core.vision.layout import Size

_LONGEST_SIDE, _SHORT_SIDE, _TILE = 2048, 768, 512
# The tokens for a picture, and for each of its tiles.
_PRICES = {
    "gpt-4o": (85, 170),
    "gpt-4.1": (85, 170),
    "gpt-4-turbo": (85, 170),
    "gpt-4o-mini": (2833, 5667),
}


def resized(size: Size) -> Size:
    """A small picture is not enlarged.

    >>> resized(Size(2048, 4096))
    Size(width=768, height=1536)
    """
    scale = min(1, _LONGEST_SIDE / max(size), _SHORT_SIDE / min(size))
    return Size(*(max(1, round(side * scale)) for side in size))


def picture_tokens(size: Size | None, model: str = "gpt-4o") -> int:
    """With no size, those of `"detail": "low"`, which has no tiles."""
    family = re.sub(r"^ft:|(-\d{4}-\d\d-\d\d)?(:.*)?$", "", model)
    if family not in _PRICES:
        raise UnsupportedError(
            f"tokplay knows OpenAI's figures for pictures only for {', '.join(_PRICES)}, and not "
            f"for {model[:100]}. Name one of those as the model, or take the pictures out."
        )
    base, per_tile = _PRICES[family]
    if size is None:
        return base
    width, height = resized(size)
    return base + per_tile * ceil(width / _TILE) * ceil(height / _TILE)
