"""The health check's dialog."""

from typing import Any

from tokplay_core.codec import Codec
from tokplay_core.health.check import check
from tokplay_core.work import Work


def findings(tokenizer: Codec) -> Work[list[dict[str, Any]]]:
    found = yield from check(tokenizer)
    return [finding._asdict() for finding in found]
