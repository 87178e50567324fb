"""An HTTP server for one site, reachable from this machine only."""

import errno
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import unquote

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
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
            raise TokplayError(
                f"Cannot listen on port {port}: {cause}. "
                "Choose another with --port, or any free one with --port 0."
            ) from error

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A closed tab is no error.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self) -> bytes:
        """Send the headers, and return the body that belongs to them."""
        # Another site's page could reach this server by pointing its own host name here.
        if self.headers.get("Host", HOST).partition(":")[0].lower() not in _LOCAL_NAMES:
            self.send_error(HTTPStatus.FORBIDDEN, f"Open {self.server.url}")
            return b""
        try:
            path = self._site_file()
            body = path.read_bytes()
        except (OSError, ValueError):
            self.send_error(HTTPStatus.NOT_FOUND)
            return b""
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _MEDIA_TYPES.get(path.suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        return body

    def _site_file(self) -> Path:
        """Raises ValueError for whatever is hidden or outside the site, by a link too."""
        name = unquote(self.path.partition("?")[0]).lstrip("/") or "index.html"
        path = (self.server.folder / name).resolve()
        if any(part.startswith(".") for part in path.relative_to(self.server.folder).parts):
            raise ValueError(name)
        return path

    def log_message(self, format: str, *args: Any) -> None:
        """Requests would bury what the builds say."""
