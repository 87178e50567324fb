"""A hub on loopback that speaks as much of the real one's protocol as downloads need."""

import hashlib
import json
import re
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

TOKEN = "hf_madeUpForTheMockHub"


class MockHub:
    def __init__(self):
        self.commits = {}
        """The files of each (repository, commit)."""
        self.branches = {}
        self.gated = set()
        self.requests = []
        self.states_sums = True
        self.cards = {}
        self.faults = []
        self.large_files = {}
        self.honours_ranges = True
        self.bytes_sent = 0
        """Of the large files."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def push(self, repository, files, branch="main"):
        """Publish {name: text, or the path of a large file} and return the commit."""
        commit = hashlib.sha1(json.dumps(files, default=str).encode()).hexdigest()
        self.commits[repository, commit] = files
        self.branches[repository, branch] = commit
        return commit

    def fail(self, part, answer, times=1, **headers):
        """Answer requests whose "METHOD /path" holds `part` with a status, or with this text."""
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.faults += [(part, answer, named)] * times

    def take_fault(self, request):
        fault = next((fault for fault in self.faults if fault[0] in request), None)
        if fault:
            self.faults.remove(fault)
        return fault

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


def _git_id(text):
    data = str(text).encode()
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server.hub, unquote(urlsplit(self.path).path)
        hub.requests.append(path)
        if path.startswith("/storage/"):
            self._send_large(hub.large_files[path.removeprefix("/storage/")])
            return
        fault = hub.take_fault(f"{self.command} {path}")
        if fault and isinstance(fault[1], int):
            self._answer(fault[1], "{}", fault[2])
            return
        route = re.fullmatch(r"/api/models/(.+?)(?:/revision/(.+))?()", path) or re.fullmatch(
            r"/(.+?)/resolve/([^/]+)/(.+)", path
        )
        repository, revision, name = route.groups() if route else (None, None, None)
        commit = hub.branches.get((repository, revision or "main"), revision)
        files = hub.commits.get((repository, commit))
        if (repository, "main") not in hub.branches:
            self._refuse(401, "RepoNotFound")
        elif files is None:
            self._refuse(404, "RevisionNotFound")
        elif not name:
            siblings = [
                {"rfilename": name, "blobId": _git_id(text) if hub.states_sums else None}
                for name, text in files.items()
            ]
            gated = repository in hub.gated and "manual"
            info = {"id": repository, "sha": commit, "gated": gated, "siblings": siblings}
            self._answer(200, json.dumps({**info, "cardData": hub.cards.get(repository)}), {})
        elif repository in hub.gated and self.headers["Authorization"] != f"Bearer {TOKEN}":
            self._refuse(401, "GatedRepo")
        elif name not in files:
            self._refuse(404, "EntryNotFound")
        elif isinstance(files[name], Path):  # The real hub keeps large files on another host.
            hub.large_files[_git_id(files[name])] = files[name]
            self._answer(302, "", {"Location": f"/storage/{_git_id(files[name])}"})
        else:
            headers = {"X-Repo-Commit": commit, "ETag": f'"{_git_id(files[name])}"'}
            self._answer(200, fault[1] if fault else files[name], headers)

    do_HEAD = do_GET

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def _send_large(self, path):
        hub, size = self.server.hub, path.stat().st_size
        wanted = hub.honours_ranges and re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"])
        start, end = (int(wanted[1]), min(int(wanted[2]) + 1, size)) if wanted else (0, size)
        if start >= size:
            self._answer(416, "", {})
            return
        self.send_response(206 if wanted else 200)
        if wanted:
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{size}")
        self.send_header("Content-Length", end - start)
        self.end_headers()
        with path.open("rb") as file, suppress(ConnectionError):
            file.seek(start)
            while chunk := file.read(min(1 << 16, end - file.tell())):
                hub.bytes_sent += len(chunk)
                self.wfile.write(chunk)

    def _refuse(self, status, code):
        self._answer(status, "{}", {"X-Error-Code": code})

    def _answer(self, status, text, headers):
        body = text.encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
