"""Tokens in the shape that the page's token views draw."""

from tokplay_core.encoding import Encoding


def drawable(text: str, columns: Encoding) -> dict[str, object]:
    return {
        "text": text,
        "characters": len(text),
        "ids": columns.ids.tolist(),
        "starts": columns.starts.tolist(),
        "ends": columns.ends.tolist(),
    }
