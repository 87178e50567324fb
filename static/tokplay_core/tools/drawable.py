"""Tokens in the shape that the page's token views draw."""

from tokplay_core.columns import Columns


def drawable(text: str, columns: Columns) -> dict[str, object]:
    return {
        "text": text,
        "characters": len(text),
        "ids": columns.ids.tolist(),
        "starts": columns.starts.tolist(),
        "ends": columns.ends.tolist(),
    }
