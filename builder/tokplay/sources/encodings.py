"""Get one of tiktoken's own encodings."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import requests
import tiktoken

from tokplay.sources.names import encoding_of_model
from tokplay.sources.source import ANSWER_SECONDS, SourceUnavailableError
from tokplay.support.cache import write_atomically
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import not_one_of

_HOST = "openaipublic.blob.core.windows.net"
_PATHS = {
    "gpt2": ["gpt-2/encodings/main/vocab.bpe", "gpt-2/encodings/main/encoder.json"],
    "r50k_base": ["encodings/r50k_base.tiktoken"],
    "p50k_base": ["encodings/p50k_base.tiktoken"],
    "p50k_edit": ["encodings/p50k_base.tiktoken"],
    "cl100k_base": ["encodings/cl100k_base.tiktoken"],
    "o200k_base": ["encodings/o200k_base.tiktoken"],
    "o200k_harmony": ["encodings/o200k_base.tiktoken"],
}


def get_encoding(name: str) -> tiktoken.Encoding:
    if name not in (names := tiktoken.list_encoding_names()):
        if encoding := encoding_of_model(name):
            raise TokplayError(
                f"{name} is a model, not an encoding. Write {name} alone, or tiktoken:{encoding}."
            )
        raise TokplayError(not_one_of(name, "tiktoken encoding", names))
    download_encoding(name)
    try:
        return tiktoken.get_encoding(name)
    except requests.RequestException as error:
        raise _unavailable(name, error) from error
    except ValueError as error:
        raise SourceUnavailableError(
            f"The download of {name} does not match its sum. Try again, or on another network.",
            "Its download was damaged.",
        ) from error


def download_encoding(name: str) -> None:
    """Fill tiktoken's cache, since its own download has no timeout. It still checks the sums."""
    default = Path(tempfile.gettempdir(), "data-gym-cache")
    folder = os.environ.get("TIKTOKEN_CACHE_DIR", os.environ.get("DATA_GYM_CACHE_DIR", default))
    for path in _PATHS.get(name, []):
        url = f"https://{_HOST}/{path}"
        cached = Path(folder, hashlib.sha1(url.encode()).hexdigest())
        if folder and cached.exists():
            continue
        try:
            response = requests.get(url, timeout=ANSWER_SECONDS)
            response.raise_for_status()
        except requests.RequestException as error:
            raise _unavailable(path.rpartition("/")[2], error) from error
        if folder:
            with suppress(TokplayError):  # tiktoken then downloads it itself.
                write_atomically(cached, response.content)


def _unavailable(file: str, error: requests.RequestException) -> SourceUnavailableError:
    if isinstance(error, requests.Timeout):
        reason = f"no answer in {ANSWER_SECONDS} s"
    elif error.response is not None:
        reason = f"HTTP {error.response.status_code}"
    else:
        reason = "bad certificate" if "CERTIFICATE" in str(error) else "no connection"
    return SourceUnavailableError(
        f"Cannot download {file} from {_HOST} ({reason}). "
        "Check the network, or point TIKTOKEN_CACHE_DIR at a cache that has it.",
        f"Cannot download it ({reason}).",
    )
