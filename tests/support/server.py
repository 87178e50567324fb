"""A plain static server, like GitHub Pages: a sub-path, no special headers. It can misbehave."""

import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from urllib.parse import urlsplit


class StaticServer:
    """Serves `folder` at `.url` on loopback until `stop()`.

    `mounts` maps further sub-paths to folders, and `headers` go out with every answer.
    `requests` lists the path and status of each answer. `faults` maps a part of a path to
    "missing", "error", "cut", "corrupt" or "drop", or to an Event that the answer waits for.
    """

    def __init__(self, folder, prefix="/some/project/", headers=None):
        self.mounts = {prefix: Path(folder)}
        self.headers = headers or {}
        self.requests = []
        self.faults = {}
        self.port = 0
        self.start()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = self.origin + prefix

    def start(self):
        """After `stop()`, this serves again on the same port."""
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.owner = self
        self.port = self._server.server_address[1]
        Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        faults = self.server.owner.faults
        self.fault = next((fault for part, fault in faults.items() if part in self.path), None)
        if isinstance(self.fault, Event):
            self.fault.wait()
        if self.fault in ("missing", "error"):
            self.send_error(404 if self.fault == "missing" else 503)
        elif self.fault != "drop":
            super().do_GET()

    def translate_path(self, path):
        for prefix, folder in sorted(self.server.owner.mounts.items(), reverse=True):
            if path.startswith(prefix):
                self.directory = str(folder)
                return super().translate_path(path[len(prefix) - 1 :])
        return ""

    def copyfile(self, source, outputfile):
        data = bytearray(source.read())
        if self.fault == "cut":
            del data[len(data) // 2 :]
        elif self.fault == "corrupt":
            data[len(data) // 2] ^= 1
        outputfile.write(data)

    def end_headers(self):
        for name, value in self.server.owner.headers.items():
            self.send_header(name, value)
        super().end_headers()

    def log_request(self, code="-", size="-"):
        self.server.owner.requests.append((urlsplit(self.path).path, int(code)))

    def log_message(self, *_):
        pass
