import http.client
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from threading import Thread, Timer
from urllib.request import urlopen

import pytest
from click.testing import CliRunner

from tests.support.commands import heed_interrupts
from tokplay.cli import main
from tokplay.serve.server import SiteServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    for path in ("secret.txt", "site/index.html", "site/js/a b.mjs", "site/.git/config"):
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(path)
    (project / "site/link.txt").symlink_to(project / "secret.txt")
    with SiteServer(project / "site", 0) as running:
        Thread(target=running.serve_forever, args=[0.02], daemon=True).start()
        yield running
        running.shutdown()


def get(server, path, **headers):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.headers["Content-Type"], response.read().decode()


def test_the_site_is_served_on_loopback(server):
    assert server.server_address[0] == "127.0.0.1"
    assert get(server, "/?a=b") == (200, "text/html; charset=utf-8", "site/index.html")
    script = (200, "text/javascript; charset=utf-8", "site/js/a b.mjs")
    assert get(server, "/js/a%20b.mjs", Host="localhost:8000") == script


@pytest.mark.parametrize(
    "path",
    ["/../secret.txt", "/%2e%2e/secret.txt", "/link.txt", "/.git/config", "/js/", "/a%00", "/no"],
)
def test_nothing_but_the_site_is_served(server, path):
    assert get(server, path)[0] == 404


def test_a_request_under_another_name_is_refused(server):
    assert get(server, "/", Host="example.org")[0] == 403


def test_a_port_in_use_is_named_before_building(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["serve", "kannada", "--port", str(port)])
    assert result.exit_code == 1
    assert f"port {port}: it is in use" in result.output
    assert not Path("site").exists()


def test_it_rebuilds_when_an_input_changes_and_survives_a_mistake(tmp_path):
    command = [Path(sys.executable).with_name("tokplay"), "serve", "kannada", "--port", "0"]
    process = subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=heed_interrupts,
    )
    deadline = Timer(300, process.kill)
    deadline.start()

    def wait_for(pattern):
        return next(filter(None, (re.search(pattern, line) for line in process.stdout)))[0]

    def save(name, text):
        """As many editors do it: write another file, and rename it."""
        (tmp_path / "draft").write_text(text)
        (tmp_path / "draft").replace(tmp_path / name)

    def read(path=""):
        with urlopen(url + path) as response:
            return response.read().decode()

    try:
        url = wait_for(r"http://127\.0\.0\.1:\d+/")
        assert "<title>The Tokenizer Playground" in read()

        save("tokplay.toml", 'titel = "Mine"')
        wait_for("titel")
        assert "<title>The Tokenizer Playground" in read()

        save("extra.css", "/* first */")
        save("tokplay.toml", 'title = "Mine"\nextra_css = ["extra.css"]')
        wait_for("Reload")
        assert "<title>Mine" in read()

        save("extra.css", "/* second */")
        wait_for("Reload")
        assert read(re.search(r"assets/extra-[\w.]+", read())[0]) == "/* second */"

        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[0]
        assert process.returncode == 0
    finally:
        deadline.cancel()
        process.kill()
