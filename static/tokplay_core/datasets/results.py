"""What `tokplay.count` and `tokplay.filter` return, and their commands print as JSON."""

from typing import NotRequired, TypedDict

from tokplay_core.quality import Figures


class Bar(TypedDict):
    least: int
    most: int
    rows: int


class RowPlace(TypedDict):
    file: str
    row: int
    line: int


class ChatFigures(TypedDict):
    template_share: float
    loss_share: float | None
    without_loss_mask: int
    with_text_left_out: int


class Summary(TypedDict):
    """The figures of one tokenizer."""

    tokens: int
    mean: float
    min: int
    median: float
    p90: int
    p95: int
    p99: int
    max: int
    limit: int | None
    over_limit: int
    truncated_tokens: int
    trained_tokens: int | None
    trained_tokens_cut: int | None
    image_tokens: int
    packed_sequences: int | None
    problems: dict[str, int]
    problem_rows: dict[str, list[RowPlace]]
    cost: float | None
    histogram: list[Bar]
    quality: Figures
    chat: NotRequired[ChatFigures]


class Split(TypedDict):
    rows: int
    tokenizers: dict[str, Summary]


class Count(TypedDict):
    passed: bool
    rows: int
    bad_rows: int
    counted: list[str]
    loss: list[str]
    notes: list[str]
    skipped_files: list[str]
    uncounted_fields: list[str]
    tokenizers: dict[str, Summary]
    splits: dict[str, Split]


class Filtered(TypedDict):
    kept: int
    dropped: int
