"""Summaries as people read them: the one table of the terminal and of the page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from tokplay_core.quality import describe, percent

Summary = Mapping[str, Any]


def describe_lengths(summary: Summary) -> dict[str, str]:
    return {
        "Tokens": f"{summary['tokens']:,}",
        "Mean": f"{summary['mean']:,.1f}",
        "Shortest": f"{summary['min']:,}",
        "Median": f"{summary['median']:,}",
        **{f"{n}th percentile": f"{summary[f'p{n}']:,}" for n in (90, 95, 99)},
        "Longest": f"{summary['max']:,}",
    }


def describe_details(summary: Summary) -> dict[str, str]:
    figures = {}
    if chat := summary.get("chat"):
        loss = chat["loss_share"]
        figures["Template tokens"] = percent(chat["template_share"])
        figures["Tokens that get loss"] = "unknown" if loss is None else percent(loss)
        if loss is not None and chat["without_loss_mask"]:
            figures["Chats with no loss mask"] = f"{chat['without_loss_mask']:,}"
        if chat["with_text_left_out"]:
            figures["Chats with text left out"] = f"{chat['with_text_left_out']:,}"
    return figures | (describe(summary["quality"]) if "quality" in summary else {})


def side_by_side(columns: Sequence[Mapping[str, str]]) -> list[list[str]]:
    """Rows of a label and each tokenizer's figure."""
    labels = dict.fromkeys(label for column in columns for label in column)
    return [[label, *(column.get(label, "–") for column in columns)] for label in labels]
