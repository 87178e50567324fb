"""tokplay.toml: its keys, and reading it."""

import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic.color import COLORS_BY_NAME

from tokplay.support.ids import id_problem
from tokplay.support.inputs import read_text
from tokplay_core.errors import TokplayError
from tokplay_core.formats.roles import ROLES
from tokplay_core.limits import MAX_TOKEN_ID
from tokplay_core.spelling import did_you_mean, not_one_of

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

CONFIG_NAME = "tokplay.toml"
DEFAULT_HUB = "https://huggingface.co"
PRESETS = ("florence-2", "qwen-vl")
# Each tab's group in the strip, and what it is for.
TABS = {
    "tokenize": ("Start here", "Count a text's tokens, and see each one"),
    "compare": ("Start here", "See several tokenizers on one text"),
    "explain": ("Start here", "Follow a word through each stage"),
    "chat": ("Model input", "Turn messages into a model's prompt"),
    "vision": ("Model input", "Build a prompt with pictures"),
    "batch": ("Model input", "Pad and truncate several texts"),
    "dataset": ("Model input", "Count whole files"),
    "decode": ("Model input", "Turn ids or a log back into text"),
    "vocabulary": ("Tokenizer", "Search every entry"),
    "languages": ("Tokenizer", "See what each language costs"),
    "train": ("Tokenizer", "Watch BPE learn its merges"),
}
TOOLS = tuple(TABS)

_MAX_CONFIG_BYTES = 10_000_000
# The URL goes into the page's Content-Security-Policy, where ";" or a space would add rules.
_HUB_URL = re.compile(r"https?://[a-z0-9.-]+(:\d+)?(/[\w.~/-]*)?", re.ASCII | re.IGNORECASE)
_TOML_ADVICE = (
    "Text needs \"straight quotes\", and a pattern or a Windows path 'single quotes', where \\ is "
    "not special. true and false are in lower case."
)
_EXPECTED = {
    "string_type": "text in quotes",
    "bool_type": "true or false, without quotes",
    "int_type": "a whole number",
    "list_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
}


def _one_of(kind: str, choices: Sequence[str]) -> AfterValidator:
    def check(word: str) -> str:
        if word not in choices:
            raise ValueError(not_one_of(word, kind, choices))
        return word

    return AfterValidator(check)


def _existing(kind: str, exists: Callable[[Path], bool]) -> BeforeValidator:
    def resolve(text: object, info: ValidationInfo) -> Path:
        if not isinstance(text, str):
            raise ValueError("Expected a path in quotes.")
        path = config_path(Path(str(info.context)), text)
        if not exists(path):
            raise ValueError(f"There is no {kind} {path}.")
        return path

    return BeforeValidator(resolve)


def config_path(folder: Path, text: str) -> Path:
    """A path as a config spells it. Backslashes work too, so a Windows config builds in CI."""
    path = Path(text.replace("\\", "/"))
    return folder / (path.expanduser() if path.parts[:1] == ("~",) else path)


def _valid_id(text: str) -> str:
    if problem := id_problem(text):
        raise ValueError(problem)
    return text


def _subfolder(text: str) -> str:
    parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".")]
    if ".." in parts or ":" in text:
        raise ValueError('Expected a folder inside the source, such as "tokenizer".')
    return "/".join(parts)


def _hex_colour(text: str) -> str:
    colour = text.strip().lower()
    if colour in COLORS_BY_NAME:
        return "#" + bytes(COLORS_BY_NAME[colour]).hex()
    if not re.fullmatch(r"#([0-9a-f]{3}){1,2}", colour):
        hint = did_you_mean(colour, COLORS_BY_NAME)
        raise ValueError(f'"{text}" is not a colour such as "#0b6e99" or "teal".{hint}')
    return colour if len(colour) == 7 else re.sub(r"\w", r"\g<0>\g<0>", colour)


def _hub_url(value: object) -> object:
    if isinstance(value, bool):
        return value and DEFAULT_HUB
    if not isinstance(value, str) or not _HUB_URL.fullmatch(value):
        raise ValueError(f'Expected a URL such as "{DEFAULT_HUB}", or false.')
    return value.rstrip("/")


Text = Annotated[str, Field(min_length=1)]
File = Annotated[Path, _existing("file", Path.is_file)]
Files = Annotated[list[File], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
Tool = Annotated[str, _one_of("tool", TOOLS)]
Role = Annotated[str, _one_of("role", ROLES)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                if key in Config.model_fields:
                    raise ValueError(f'"{key}" belongs at the top, before any [[table]].')
                raise ValueError(not_one_of(key, "key", cls.model_fields))
        return table


class TokenizerEntry(_Table):
    source: Text
    id: Annotated[str, AfterValidator(_valid_id)] | None = None
    name: Text | None = None
    revision: Text | None = None
    subfolder: Annotated[Text, AfterValidator(_subfolder)] | None = None
    preset: Annotated[str, _one_of("preset", PRESETS)] | None = None
    optional: bool = False
    trust_remote_code: bool = False
    licence: Files = []
    roles: dict[Role, Text] = {}
    pattern: Text | None = None
    special_tokens: dict[Text, Annotated[int, Field(ge=0, le=MAX_TOKEN_ID)]] = {}
    tags: dict[Text, Text] = {}


class Example(_Table):
    title: Text
    text: str


class Config(_Table):
    title: Text = "The Tokenizer Playground"
    default: Text | None = None
    tools: Annotated[list[Tool], Field(min_length=1)] = list(TOOLS)
    accent: Annotated[str, AfterValidator(_hex_colour)] | None = None
    hub: Annotated[str | Literal[False], BeforeValidator(_hub_url)] = DEFAULT_HUB
    extra_css: Files = []
    templates: Annotated[Path, _existing("folder", Path.is_dir)] | None = None
    tokenizer: list[TokenizerEntry] = []
    example: list[Example] = []
    _path: Path | None = PrivateAttr(None)
    _was_found: bool = PrivateAttr(False)
    _may_run_code: bool = PrivateAttr(True)

    @model_validator(mode="after")
    def _refuse_repeated_tools(self) -> Self:
        for tool in self.tools:
            if self.tools.count(tool) > 1:
                raise ValueError(f'tools names "{tool}" twice.')
        return self

    @property
    def path(self) -> Path | None:
        """The file that this was read from, if any."""
        return self._path

    @property
    def was_found(self) -> bool:
        """Whether it merely lay in the current folder, and nobody named it."""
        return self._was_found

    @property
    def may_run_code(self) -> bool:
        """Whether its `trust_remote_code` counts. The folder may be somebody else's download."""
        return self._may_run_code


def load_config(path: Path | None = None, *, for_site: bool = False) -> Config:
    """Read `path`; with none, tokplay.toml if it is there, else the defaults."""
    was_found = path is None
    if path is None:
        path = Path(CONFIG_NAME)
        if not path.exists():
            return Config()
    text = read_text(path, _MAX_CONFIG_BYTES)
    try:
        table = tomllib.loads(text)
        config = Config.model_validate(table, context=path.absolute().parent)
    except ValidationError as error:
        lines = [f"{path}: {_describe(problem)}" for problem in error.errors()]
        raise TokplayError("\n".join(lines)) from None
    except (ValueError, RecursionError) as error:
        raise TokplayError(f"{path} is not valid TOML: {error}. {_TOML_ADVICE}") from None
    config._path, config._was_found = path.absolute(), was_found
    config._may_run_code = for_site or not was_found
    return config


def _describe(problem: "ErrorDetails") -> str:
    """One of pydantic's findings, in the terms of the file."""
    keys = [key for key in problem["loc"] if key != "[key]"]
    tables = ("tokenizer", "example")
    if problem["type"] == "list_type" and keys[-1] in tables:
        return f"Start each {keys[-1]} with a line [[{keys[-1]}]], in double brackets."
    place = []
    if len(keys) > 1 and keys[0] in tables:
        place.append(f"[[{keys.pop(0)}]] number {int(keys.pop(0)) + 1}")
    if names := [key for key in keys if isinstance(key, str)]:
        place.append(".".join(names))
    if problem["type"] in _EXPECTED:
        message = f"Expected {_EXPECTED[problem['type']]}."
    elif problem["type"] == "missing":
        message = "This key is needed."
    elif problem["type"].endswith("too_short"):
        message = "This cannot be empty."
    else:
        message = problem["msg"].removeprefix("Value error, ")
    return ": ".join([*place, message])
