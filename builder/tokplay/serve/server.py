"""An HTTP server for one site, reachable from this machine only."""

import errno
import socketserver
import sys
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any, BinaryIO

from tokplay_core.errors import TokplayError

HOST = "127.0.0.1"

_LOCAL_NAMES = (HOST, "localhost")
# Not from `mimetypes`: the system's table may call a script plain text, and browsers refuse that.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


class SiteServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128
    allow_reuse_address = sys.platform != "win32"  # There it would share a port that is in use.

    def __init__(self, folder: Path, port: int) -> None:
        self.folder = folder.resolve()
        try:
            super().__init__((HOST, port), partial(_Handler, directory=self.folder))
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise TokplayError(
                f"Cannot listen on port {port}: {cause}. "
                "Choose another with --port, or use --port 0 to pick a free one."
            ) from error

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A closed tab is no error.
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    extensions_map = _MEDIA_TYPES

    def send_head(self) -> BinaryIO | None:
        # Another site's page could reach this server by pointing its own host name here.
        if self.headers.get("Host", HOST).partition(":")[0].lower() not in _LOCAL_NAMES:
            self.send_error(HTTPStatus.FORBIDDEN, f"Open {self.server.url}")
            return None
        if not self._is_published():
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        del self.headers["If-Modified-Since"]  # Two builds can fall in one second.
        return super().send_head()

    def _is_published(self) -> bool:
        """False for folders, hidden files such as .git, and links that lead out of the site."""
        try:
            path = Path(self.translate_path(self.path)).resolve()
            parts = path.relative_to(self.server.folder).parts
            is_page = path.is_file() or (path / "index.html").is_file()
        except (OSError, ValueError):
            return False
        return is_page and not any(part.startswith(".") for part in parts)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests would bury what the builds say."""
