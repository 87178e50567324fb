"""The header of a GGUF on the hub, without the weights behind it."""

from collections.abc import Generator
from contextlib import closing
from http import HTTPStatus

from tokplay.sources.source import ANSWER_SECONDS
from tokplay_core.formats.gguf.header import read_header

_RANGE_BYTES = 4 << 20


def download_header(url: str, name: str) -> bytes:
    with closing(_chunks(url)) as chunks:
        return read_header(lambda _: next(chunks, b""), name).data


def _chunks(url: str) -> Generator[bytes]:
    """The file from its start, for as long as the caller goes on asking."""
    from huggingface_hub import get_session, hf_raise_for_status
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    done = 0
    while True:
        end = done + _RANGE_BYTES
        wanted = {"Range": f"bytes={done}-{end - 1}", "Accept-Encoding": "identity"}
        with get_session().stream(
            "GET",
            url,
            headers=build_hf_headers() | wanted,
            follow_redirects=True,
            timeout=4 * ANSWER_SECONDS,
        ) as response:
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return
            hf_raise_for_status(response)
            # A server that ignores ranges sends the whole file, of which only the start is read.
            is_whole = response.status_code != HTTPStatus.PARTIAL_CONTENT
            start = done
            position = 0 if is_whole else done
            for chunk in response.iter_bytes():
                position += len(chunk)
                if position > done:
                    yield chunk[done - position :]
                    done = position
        if is_whole or done == start:
            return
