"""Get one of tiktoken's own encodings."""

from unittest.mock import patch
from urllib.parse import urlsplit

import requests
import tiktoken
import tiktoken.load

from tokplay.sources.hub import ANSWER_SECONDS
from tokplay.sources.source import SourceUnavailableError
from tokplay.spelling import not_one_of
from tokplay_core.errors import TokplayError


def get_encoding(name: str) -> tiktoken.Encoding:
    if name not in (names := tiktoken.list_encoding_names()):
        try:
            encoding = tiktoken.encoding_name_for_model(name)
        except KeyError:
            raise TokplayError(not_one_of(name, "tiktoken encoding", names)) from None
        raise TokplayError(f"{name} is a model, not an encoding. Write tiktoken:{encoding}.")
    try:
        # tiktoken's own download has no timeout. It still checks the sum and keeps the cache.
        with patch.object(tiktoken.load, "read_file", _read_file):
            return tiktoken.get_encoding(name)
    except ValueError as error:
        raise SourceUnavailableError(
            f"The download of {name} does not match its sum. Try again, or on another network."
        ) from error


_read_elsewhere = tiktoken.load.read_file


def _read_file(url: str) -> bytes:
    if not url.startswith("https://"):  # A plugin may name a local file or a bucket.
        return _read_elsewhere(url)
    try:
        response = requests.get(url, timeout=ANSWER_SECONDS)
    except requests.Timeout:
        reason = f"no answer in {ANSWER_SECONDS} s"
    except requests.RequestException as error:
        reason = "bad certificate" if "CERTIFICATE" in str(error) else "no connection"
    else:
        if response.ok:
            return response.content
        reason = f"HTTP {response.status_code}"
    raise SourceUnavailableError(
        f"Cannot download {url.rpartition('/')[2]} from {urlsplit(url).hostname} ({reason}). "
        "Check the network, or point TIKTOKEN_CACHE_DIR at a cache that has it."
    )
