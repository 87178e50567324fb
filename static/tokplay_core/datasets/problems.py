"""What can be wrong with a row that is otherwise readable. Each problem is one bit."""

from __future__ import annotations

from typing import NamedTuple

TOO_LONG, NO_TRAINED_TOKENS, END_NOT_TRAINED, TEXT_LEFT_OUT, DOUBLE_BOS = 1, 2, 4, 8, 16
ANY_PROBLEM = 31
REQUEST = 32
"""No problem by itself: the row is a chat that the assistant has yet to answer."""


class Problem(NamedTuple):
    code: str
    meaning: str


PROBLEMS = {
    TOO_LONG: Problem("too-long", "Truncation cuts the end off. Raise the limit, or filter."),
    NO_TRAINED_TOKENS: Problem(
        "no-trained-tokens", "There is no answer to learn from, or the limit cuts all of it."
    ),
    END_NOT_TRAINED: Problem(
        "end-not-trained", "No end token is trained on, so the model does not learn to stop."
    ),
    TEXT_LEFT_OUT: Problem("text-left-out", "The chat template drops part of the row."),
    DOUBLE_BOS: Problem("double-bos", "The start token stands twice. Take it out of the text."),
}


def codes_of(bits: int) -> list[str]:
    return [problem.code for bit, problem in PROBLEMS.items() if bits & bit]
