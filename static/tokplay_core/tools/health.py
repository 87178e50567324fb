"""The health check's dialog."""

from typing import Any

from tokplay_core.health.check import check
from tokplay_core.health.findings import Work
from tokplay_core.tokenizer import Tokenizer


def findings(tokenizer: Tokenizer) -> Work[list[dict[str, Any]]]:
    found = yield from check(tokenizer)
    return [finding._asdict() for finding in found]
