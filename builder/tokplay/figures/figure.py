"""A figure as its author wrote it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tokplay_core.errors import TokplayError
from tokplay_core.spelling import not_one_of

OPTIONS = (
    *("tokenizer", "count", "view", "readonly", "escapes", "add-special-tokens"),
    *("tool", "with", "at"),
)
MAX_CHARACTERS = 20_000

# As much as the Explain tab traces at once.
_MAX_EXPLAINED = 500
_TOOLS = ("tokenize", "compare", "explain")
_EXAMPLES = {
    "tokenizer": "gpt2",
    "count": "3",
    "view": "ids",
    "tool": "explain",
    "with": "bert,t5",
    "at": "0",
}
_VIEWS = ("text", "pieces", "ids", "both", "hide")
_NUMBER = re.compile(r"[0-9]{1,9}")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.?)", re.DOTALL)
_SHORT_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\"}


@dataclass(frozen=True)
class Figure:
    text: str
    tokenizer: str | None = None
    """A SOURCE, or None for the default."""
    counts: tuple[int, ...] = ()
    """What the author expects of each tokenizer."""
    view: str = _VIEWS[0]
    readonly: bool = False
    add_special_tokens: bool = True
    tool: str = _TOOLS[0]
    others: tuple[str, ...] = ()
    """The SOURCEs to compare with."""
    at: int | None = None
    """The character whose word is explained."""


def read_figure(options: Mapping[str, str], text: str) -> Figure:
    """An option that stands with no value maps to ""."""
    for name, value in options.items():
        if name not in OPTIONS:
            raise TokplayError(not_one_of(name, "option", OPTIONS))
        if name in _EXAMPLES and not value:
            raise TokplayError(f"{name} needs a value, such as {_EXAMPLES[name]}.")
    if _switch(options, "escapes", default=False):
        text = _ESCAPE.sub(_unescape, text)
    others = _listed(options.get("with", ""))
    tool = _choice(options, "tool", _TOOLS, default="compare" if others else _TOOLS[0])
    if (tool == "compare") != bool(others):
        raise TokplayError(
            "A comparison needs the other tokenizers, such as with=bert,t5."
            if tool == "compare"
            else f"with cannot be used with tool={tool}. Remove one of them."
        )
    limit = _MAX_EXPLAINED if tool == "explain" else MAX_CHARACTERS
    if len(text) > limit:
        raise TokplayError(
            f"This kind of figure holds up to {limit:,} characters, and the text has "
            f"{len(text):,}. Shorten it, or split it into several."
        )
    return Figure(
        text=text,
        tokenizer=options.get("tokenizer"),
        counts=_counts(options.get("count"), tokenizers=1 + len(others)),
        view=_choice(options, "view", _VIEWS, default=_VIEWS[0]),
        readonly=_switch(options, "readonly", default=False),
        add_special_tokens=_switch(options, "add-special-tokens", default=True),
        tool=tool,
        others=others,
        at=_place(options.get("at"), tool, text),
    )


def _listed(value: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, value.split(","))))


def _counts(value: str | None, *, tokenizers: int) -> tuple[int, ...]:
    if value is None:
        return ()
    counts = _listed(value)
    if len(counts) != tokenizers or not all(map(_NUMBER.fullmatch, counts)):
        each = " for each tokenizer" if tokenizers > 1 else ""
        example = ",".join(str(3 + n) for n in range(tokenizers))
        raise TokplayError(
            f'count is the number of tokens{each}, such as {example}, not "{value}".'
        )
    return tuple(map(int, counts))


def _place(value: str | None, tool: str, text: str) -> int | None:
    if value is None:
        return None
    if tool != "explain":
        raise TokplayError("at chooses the word to explain, so it needs tool=explain.")
    if not _NUMBER.fullmatch(value) or int(value) >= len(text):
        raise TokplayError(
            f'at is the index of a character in the text, from 0 to {len(text) - 1}, not "{value}".'
        )
    return int(value)


def _choice(options: Mapping[str, str], name: str, choices: Sequence[str], *, default: str) -> str:
    value = options.get(name, default)
    if value not in choices:
        raise TokplayError(not_one_of(value, name, choices))
    return value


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
            f'"{found[0]}" is not a valid escape. '
            r"The escapes are \n, \r, \t, \\, \x20, \u00A0 and \U0001F600."
        )
    return chr(code)
