"""What a model card says of the licence."""

import json
from collections.abc import Mapping
from pathlib import Path

from tokplay.support.console import warn

CARD_NAME = "README.md"

Card = dict[str, str]
"""Those of `license`, `license_name` and `license_link` that are set."""


def card_of(metadata: Mapping[str, object]) -> Card:
    card = {}
    for key in ("license", "license_name", "license_link"):
        value = metadata.get(key)
        if isinstance(value, list) and value:
            value = value[0]
        if isinstance(value, str) and value.strip():
            card[key] = value.strip()
    return card


def card_text(card: Card) -> str:
    return "".join(["---\n", *(f"{key}: {json.dumps(it)}\n" for key, it in card.items()), "---\n"])


def read_card(folder: Path) -> Card:
    path = folder / CARD_NAME
    if not path.is_file():
        return {}
    from huggingface_hub import metadata_load

    try:
        return card_of(metadata_load(path) or {})
    except Exception as error:  # The YAML library's errors too. A bad card stops no build.
        warn(f"The licence in {path} cannot be read: {' '.join(str(error).split())}")
        return {}
