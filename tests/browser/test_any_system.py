"""An author's work through the real command. CI runs this on Windows and macOS too."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from playwright.sync_api import expect
from tokenizers import Tokenizer

from tests.support.browser import open_site
from tests.support.commands import COMMAND, run
from tests.support.sites import read_folder
from tokplay.support.assets import asset_dir

TEXT = "$$ %% ~ * %PATH% $HOME ಕನ್ನಡ"
CONFIG = """
title = "{}"
tools = ["tokenize"]
[[tokenizer]]
source = 'my vocab\\é.json'
""".replace("\n", "\r\n")


def git(*arguments, folder):
    subprocess.run(["git", "-c", "core.autocrlf=true", *arguments], cwd=folder, check=True)


def test_encode_build_commit_and_serve(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    Path("my vocab").mkdir()
    shutil.copy(asset_dir("data") / "kn_bpe_8000.json", "my vocab/é.json")
    Path("tokplay.toml").write_bytes(CONFIG.format("First").encode("utf-8-sig"))
    ids = Tokenizer.from_file("my vocab/é.json").encode(TEXT).ids
    assert json.loads(run("encode", "é", TEXT, "--json").stdout)["ids"] == ids

    assert run("build").returncode == 0
    built = read_folder(Path("site"))
    git("init", "--quiet", folder="site")
    git("add", ".", folder="site")
    shutil.rmtree("site/assets")
    git("checkout", "--", ".", folder="site")
    assert read_folder(Path("site")).items() > built.items()

    Path("tokplay.toml").write_bytes(CONFIG.format("Second").encode("utf-16"))
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            url = next(filter(None, (re.search(rb"http://\S+", line) for line in server.stdout)))
            open_site(page, url[0].decode())
            assert page.title() == "Second"
            page.fill("#text", TEXT)
            expect(page.locator("[data-stat=tokens]")).to_have_text(str(len(ids)))
        finally:
            server.terminate()
    git("fsck", "--no-progress", "--no-dangling", folder="site")
    assert {path.name for path in tmp_path.iterdir()} == {"my vocab", "site", "tokplay.toml"}
