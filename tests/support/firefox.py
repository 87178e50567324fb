"""Headless Firefox over WebDriver BiDi, which it speaks by itself: no driver is needed."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count

import websocket

TIMEOUT_SECONDS = 120
# With no name look-ups, Firefox reaches nothing but the test's own server.
PREFERENCES = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._numbers = count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        """The JSON value of an expression, awaited."""
        outcome = self._send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    def _send(self, method, **params):
        self._socket.send(
            json.dumps({"id": next(self._numbers), "method": method, "params": params})
        )
        reply = json.loads(self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]


@contextmanager
def start_firefox(profile):
    found = filter(None, map(shutil.which, ("firefox-esr", "firefox")))
    program = os.environ.get("TOKPLAY_FIREFOX") or next(found, None)
    assert program, "Install Firefox (firefox-esr on Debian), or name it in TOKPLAY_FIREFOX."
    (profile / "user.js").write_text(PREFERENCES)
    log = profile / "output.log"
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
    ):
        try:
            address = _address(log, process)
            options = {"timeout": TIMEOUT_SECONDS, "suppress_origin": True}
            with closing(websocket.create_connection(f"{address}/session", **options)) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def _address(log, process):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (found := re.search(r"(ws://[\d.:]+)\n", log.read_text())):
        assert process.poll() is None, log.read_text()
        assert time.monotonic() < deadline, "Firefox did not start."
        time.sleep(0.1)
    return found[1]
