"""The tokenizers that have a short name, from data/catalog.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from tokplay.support.assets import asset_dir


@dataclass(frozen=True)
class CatalogEntry:
    name: str
    maker: str
    source: str
    models: Sequence[str] = ()
    preset: str | None = None
    default: Literal["yes", "optional", "no"] = "no"
    gated: bool = False
    licence: str | None = None
    credit: str | None = None


@cache
def catalog() -> dict[str, CatalogEntry]:
    rows = tomllib.loads((asset_dir("data") / "catalog.toml").read_text("utf-8"))
    return {name: CatalogEntry(**row) for name, row in rows.items()}
