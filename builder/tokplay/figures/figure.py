"""A figure as its author wrote it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tokplay.spelling import not_one_of
from tokplay_core.errors import TokplayError

OPTIONS = ("tokenizer", "count", "view", "readonly", "escapes", "add-special-tokens")
MAX_CHARACTERS = 20_000

_VIEWS = ("text", "pieces", "ids", "both", "hide")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.?)", re.DOTALL)
_SHORT_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\"}


@dataclass(frozen=True)
class Figure:
    text: str
    tokenizer: str | None
    """A SOURCE, or None for the default."""
    count: int | None
    view: str
    readonly: bool
    add_special_tokens: bool


def read_figure(options: Mapping[str, str], text: str) -> Figure:
    """An option that stands with no value maps to ""."""
    for name in options:
        if name not in OPTIONS:
            raise TokplayError(not_one_of(name, "option", OPTIONS))
    for name, example in {"tokenizer": "gpt2", "count": "3", "view": "ids"}.items():
        if options.get(name) == "":
            raise TokplayError(f"{name} needs a value, such as {example}.")
    count, view = options.get("count"), options.get("view", _VIEWS[0])
    if count is not None and not re.fullmatch(r"[0-9]{1,9}", count):
        raise TokplayError(f'count is the number of tokens, such as 3, not "{count}".')
    if view not in _VIEWS:
        raise TokplayError(not_one_of(view, "view", _VIEWS))
    if _switch(options, "escapes", default=False):
        text = _ESCAPE.sub(_unescape, text)
    if len(text) > MAX_CHARACTERS:
        raise TokplayError(
            f"A figure holds up to {MAX_CHARACTERS:,} characters, and this one has {len(text):,}. "
            "Shorten it, or split it into several."
        )
    return Figure(
        text=text,
        tokenizer=options.get("tokenizer"),
        count=None if count is None else int(count),
        view=view,
        readonly=_switch(options, "readonly", default=False),
        add_special_tokens=_switch(options, "add-special-tokens", default=True),
    )


def _switch(options: Mapping[str, str], name: str, *, default: bool) -> bool:
    value = options.get(name, str(default)).lower()
    if value not in ("", "true", "false"):
        raise TokplayError(f'{name} is true or false, not "{options[name]}".')
    return value != "false"


def _unescape(found: re.Match[str]) -> str:
    if found[1] in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[found[1]]
    code = int(found[1][1:] or "-1", 16)
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise TokplayError(
            f'"{found[0]}" does not spell a character. '
            r"The escapes are \n, \r, \t, \\, \x20, \u00A0 and \U0001F600."
        )
    return chr(code)
