"""The values in a processor's config files."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tokplay_core.errors import TokplayError, UnsupportedError

_LONGEST_TOKEN = 100
_MOST_GRIDS = 1000
_PLACES = {
    "image": "in preprocessor_config.json",
    "processor": "in processor_config.json",
    "tokenizer": "in tokenizer_config.json",
    "call": "among the chat's options",
}


class Config:
    """A key is a place of `_PLACES` and a path: "image.size.longest_edge".

    Of several keys, the first that has a value wins. With no default, one of them must have one.
    """

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values
        self.used: dict[str, Any] = {}
        """All that an export has to keep."""

    def number(self, *keys: str, default: int | None = None, least: int = 1) -> int:
        def is_valid(value: Any) -> bool:
            return type(value) in (int, float) and least <= value < 2**31 and value == int(value)

        return int(self._read(keys, default, is_valid, f"a whole number from {least} up"))

    def ratio(self, *keys: str, default: float) -> float:
        def is_valid(value: Any) -> bool:
            return type(value) in (int, float) and 0 <= value < 2**31

        return float(self._read(keys, default, is_valid, "a number"))

    def switch(self, *keys: str, default: bool) -> bool:
        return bool(self._read(keys, default, lambda value: type(value) is bool, "true or false"))

    def text(self, *keys: str, default: str) -> str:
        def is_valid(value: Any) -> bool:
            return isinstance(value, str) and 0 < len(value) <= _LONGEST_TOKEN

        return str(self._read(keys, default, is_valid, "a short text"))

    def pairs(self, key: str, *, default: list[list[int]]) -> list[list[int]]:
        def is_pair(pair: Any) -> bool:
            is_list = isinstance(pair, list) and len(pair) == 2
            return is_list and all(type(side) is int and 0 < side < 2**31 for side in pair)

        def is_valid(value: Any) -> bool:
            is_list = isinstance(value, list) and 0 < len(value) <= _MOST_GRIDS
            return is_list and all(map(is_pair, value))

        return list(self._read((key,), default, is_valid, "a list of [height, width]"))

    def require_resizing(self) -> None:
        if not self.switch("image.do_resize", default=True):
            raise UnsupportedError(
                "do_resize is off in preprocessor_config.json, so the pictures are resized by "
                "other code, which tokplay cannot follow. Turn it on in a copy of the files."
            )

    def _read(
        self, keys: tuple[str, ...], default: Any, is_valid: Callable[[Any], bool], kind: str
    ) -> Any:
        for key in keys:
            if (value := self._values.get(key)) is not None:
                if not is_valid(value):
                    raise TokplayError(f"{_describe(key)} must be {kind}. Correct it.")
                self.used[key] = value
                return value
        if default is None:
            raise TokplayError(
                f"A picture's tokens depend on {_describe(keys[-1])}, which is missing. Give the "
                "model's hub id or folder, or add that file together with the tokenizer's."
            )
        return default


def flatten(place: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """
    >>> flatten("image", {"size": {"height": 448}, "max_patches": 12})
    {'image.size.height': 448, 'image.max_patches': 12}
    """
    flat: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, dict):
            flat |= {f"{place}.{name}.{inner}": item for inner, item in value.items()}
        else:
            flat[f"{place}.{name}"] = value
    return flat


def _describe(key: str) -> str:
    place, _, path = key.partition(".")
    return f"{path} {_PLACES[place]}"
