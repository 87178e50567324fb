"""WebKitGTK over WebDriver. It has no headless mode, so it draws on a virtual display."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import requests

from tests.support.programs import program

TIMEOUT_SECONDS = 120
SETTINGS = {
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "NO_AT_BRIDGE": "1",
}


class WebKit:
    def __init__(self, address):
        self._http = requests.Session()
        self._http.trust_env = False
        self._url = f"{address}/session"
        wanted = {"timeouts": {"script": TIMEOUT_SECONDS * 1000}}
        self._url += "/" + self._send("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def goto(self, url):
        self._send("/url", url=url)

    def evaluate(self, expression):
        """The JSON value of an expression, awaited."""
        return self._send("/execute/sync", script=f"return {expression};", args=[])

    def close(self):
        self._http.delete(self._url, timeout=TIMEOUT_SECONDS)

    def _send(self, path, **body):
        reply = self._http.post(self._url + path, json=body, timeout=2 * TIMEOUT_SECONDS)
        assert reply.ok, reply.text
        return reply.json()["value"]


@contextmanager
def start_webkit(profile):
    with ExitStack() as running:

        def start(*command, **options):
            process = running.enter_context(subprocess.Popen(command, **options))
            running.callback(process.terminate)
            return process

        screen = ("-screen", "0", "1280x800x24")
        display = start(program("Xvfb"), "-displayfd", "1", *screen, stdout=subprocess.PIPE)
        folders = {f"XDG_{kind}_HOME": str(profile) for kind in ("CACHE", "CONFIG", "DATA")}
        settings = {"DISPLAY": f":{int(display.stdout.readline())}", **SETTINGS, **folders}
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        driver = start(program("WebKitWebDriver"), f"--port={port}", env=os.environ | settings)
        _wait_for(port, driver)
        browser = WebKit(f"http://127.0.0.1:{port}")
        running.callback(browser.close)
        yield browser


def _wait_for(port, driver):
    while True:
        assert driver.poll() is None, "WebKitWebDriver did not start."
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.05)
