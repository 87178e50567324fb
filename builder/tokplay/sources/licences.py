"""What a site must carry beside a vocabulary, going by the licence that it is under."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from urllib.parse import quote

from tokplay.config import DEFAULT_HUB
from tokplay.sources.cards import Card
from tokplay.sources.source import HubModel, Source, TiktokenEncoding
from tokplay.support.assets import asset_dir
from tokplay.support.console import warn
from tokplay.support.inputs import read_bytes
from tokplay_core.errors import TokplayError

_MAX_BYTES = 5_000_000
_TITLE_BYTES = 400
_NOTICE_NAME = "NOTICE.txt"
CONVERTED = "they were converted to tokplay's own format"


@dataclass(frozen=True)
class Licence:
    """A row of data/licences.toml."""

    name: str
    url: str | None = None
    title: str | None = None
    notice: str | None = None
    display: str | None = None

    @property
    def has_conditions(self) -> bool:
        return bool(self.notice or self.display)


@dataclass(frozen=True)
class Terms:
    licence: Licence | None
    files: dict[str, bytes]
    notices: list[str]
    """Lines that visitors must see."""


@cache
def known_licences() -> dict[str, Licence]:
    rows = tomllib.loads((asset_dir("data") / "licences.toml").read_text("utf-8"))
    return {identifier: Licence(**row) for identifier, row in rows.items()}


def read_licences(paths: Iterable[Path]) -> dict[str, bytes]:
    licences: dict[str, bytes] = {}
    for path in paths:
        if path.name in licences:
            raise TokplayError(f"Two licence files have the name {path.name}. Rename one.")
        licences[path.name] = read_bytes(path, _MAX_BYTES)
    return licences


def terms_of(
    source: Source, found: dict[str, bytes], card: Card, *, gated: bool, change: str = CONVERTED
) -> Terms:
    """`found` holds the licence files that lie with the vocabulary, and `change` what was done."""
    files = found | read_licences(source.options.licence)
    # A model's own terms come before those of its code, which often lie beside them.
    in_files = sorted(_recognized(files), key=lambda licence: not licence.has_conditions)
    licences = [*_declared(source, card), *in_files] or _assumed(source)
    strict = [licence for licence in licences if licence.has_conditions]
    if (strict or gated) and not files:
        terms = f"the {strict[0].name}" if strict else "terms that had to be accepted"
        warn(
            f"{source.id} is under {terms}, but comes with no licence file. To publish a copy of "
            'the terms, save them and add licence = "FILE" to its [[tokenizer]] table.'
        )

    lines = [licence.notice for licence in strict]
    lines += [f"The tokenizer's files were changed: {change}."] * bool(strict)
    lines.append(source.listed.credit if source.listed else None)
    if notice := "".join(f"{line}\n" for line in dict.fromkeys(lines) if line):
        files[_NOTICE_NAME] = b"\n".join(filter(None, [notice.encode(), files.get(_NOTICE_NAME)]))
    shown = dict.fromkeys(licence.display for licence in strict)
    return Terms(next(iter(licences), None), files, [line for line in shown if line])


def _declared(source: Source, card: Card) -> list[Licence]:
    """The model card's licence. Where no address is known for it, the card itself is linked."""
    identifier = card.get("license", "other")
    if identifier in ("other", "unknown"):
        identifier = card.get("license_name", "")
    if not identifier:
        return []
    licence = known_licences().get(identifier.lower(), Licence(identifier))
    link, page = card.get("license_link", ""), None
    if isinstance(source.location, HubModel):
        page = f"{DEFAULT_HUB}/{source.location.repository}"
        if re.fullmatch(r"\w[\w. -]*", link):
            link = f"{page}/blob/main/{quote(link)}"
    return [replace(licence, url=link if link.startswith("https://") else licence.url or page)]


def _recognized(files: dict[str, bytes]) -> list[Licence]:
    openings = [
        " ".join(data[:_TITLE_BYTES].decode("latin-1").lower().split())
        for name, data in files.items()
        if not name.upper().startswith("NOTICE")  # It may quote the licences of other works.
    ]
    return [
        licence
        for licence in known_licences().values()
        if licence.title and any(licence.title.lower() in opening for opening in openings)
    ]


def _assumed(source: Source) -> list[Licence]:
    if isinstance(source.location, TiktokenEncoding):
        return [known_licences()["tiktoken"]]
    listed = source.listed and source.listed.licence
    return [known_licences()[listed]] if listed else []
