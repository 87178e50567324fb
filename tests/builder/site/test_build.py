import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import tokplay
from tests.support.server import StaticServer
from tests.support.sites import read_folder, read_manifest
from tokplay.cli import main
from tokplay.site.report import size_warnings
from tokplay.support.assets import asset_dir
from tokplay.support.cache import cache_dir

KANNADA = asset_dir("data") / "kn_bpe_8000.json"
SITE = Path("site")
FORBID_WORK = """
import sys
sys.modules.update(transformers=None, tokenizers=None, tiktoken=None)
sys.addaudithook(lambda event, _: event.startswith(("socket.", "subprocess.")) and sys.exit(event))
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def empty_hub(tmp_path):
    """The settings that point a process at a local hub with nothing on it."""
    with StaticServer(tmp_path / "nothing") as server:
        yield {"HF_ENDPOINT": server.origin}


def build(*arguments, config=None):
    if config:
        Path("tokplay.toml").write_text(config, "utf-8")
    return CliRunner().invoke(main, ["build", *arguments])


def build_in_new_process(*arguments, preamble="", **settings):
    code = f"{preamble}\nfrom tokplay.cli import main\nmain()"
    command = [sys.executable, "-c", code, "build", *arguments]
    return subprocess.run(command, env={**os.environ, **settings}, capture_output=True, text=True)


def test_the_manifest_describes_the_files_and_the_table_the_tokenizers():
    result = build("kannada", "gpt2", config='default = "gpt2"')
    assert result.exit_code == 0, result.output
    rows = [line.split() for line in result.stdout.splitlines()[2:4]]
    assert [(row[0], row[1], row[4], row[5]) for row in rows] == [
        ("kannada", "8,000", "built,", "verified"),
        ("gpt2", "50,257", "built,", "verified"),
    ]

    manifest, files = read_manifest(SITE), read_folder(SITE)
    assert manifest["default"] == "gpt2"
    runtime = [file for file in manifest["runtime"].values() if isinstance(file, dict)]
    for file in runtime + [entry["file"] for entry in manifest["tokenizers"]]:
        data = files[file["path"]]
        assert (len(data), hashlib.sha256(data).hexdigest()) == (file["bytes"], file["sha256"])
    assert {".nojekyll", "icon.svg", "sw.js", manifest["licences"]} < set(files)
    for private in (Path.cwd(), cache_dir(), asset_dir("core").parent):
        assert not [path for path, data in files.items() if f"{private}/".encode() in data]


def test_a_rebuild_needs_no_network_no_compiler_and_no_reference_library():
    tokplay.build(["gpt2", "kannada"], output="first")
    run = build_in_new_process("gpt2", "kannada", preamble=FORBID_WORK)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("(unchanged)") == 2
    assert read_folder(SITE) == read_folder(Path("first"))


@pytest.mark.exhaustive
def test_a_corrupt_cache_is_mended_and_gives_the_same_bytes(tmp_path):
    """Every export, proof and archive is made again, in a process with other hashes."""
    assert build("kannada", "-o", "first").exit_code == 0
    cache = tmp_path / "cache"
    shutil.copytree(cache_dir() / "packages", cache / "packages")
    for kind in ("exports", "proofs", "imports", "bytecode"):
        (cache / kind).mkdir()
        for entry in (cache_dir() / kind).iterdir():
            (cache / kind / entry.name).write_bytes(bytes(100))
    run = build_in_new_process("kannada", TOKPLAY_CACHE_DIR=str(cache), PYTHONHASHSEED="7")
    assert run.returncode == 0, run.stderr
    assert "(unchanged)" not in run.stdout
    assert read_folder(SITE) == read_folder(Path("first"))


def test_an_optional_source_is_skipped_with_its_reason_and_a_named_one_fails(empty_hub):
    config = '[[tokenizer]]\nsource = "nobody/absent"\noptional = true\n'
    Path("tokplay.toml").write_text(config)
    assert "no tokenizer to build" in build_in_new_process(**empty_hub).stderr
    assert not SITE.exists()

    Path("tokplay.toml").write_text(config + '[[tokenizer]]\nsource = "kannada"')
    run = build_in_new_process(**empty_hub)
    (row,) = (line for line in run.stdout.splitlines() if line.startswith("absent"))
    assert "skipped: " in row
    assert "nobody/absent" in row

    before = read_folder(SITE)
    assert build_in_new_process("kannada", "nobody/other", **empty_hub).returncode == 1
    assert read_folder(SITE) == before


def test_a_foreign_folder_is_refused_before_any_work(monkeypatch):
    monkeypatch.setattr("tokplay.site.build.start_jobs", lambda *_, **__: pytest.fail("Exported"))
    SITE.mkdir()
    (SITE / "thesis.tex").write_text("mine")
    result = build("kannada")
    assert result.exit_code == 1
    assert "is not a site that tokplay wrote" in result.output
    assert read_folder(SITE) == {"thesis.tex": b"mine"}


def test_an_authors_css_colour_and_licence_reach_the_site():
    css = 'h1::after { content: "é"; }'
    Path("mon thème.CSS").write_text(css, "utf-16")
    Path("Terms #1.md").write_text("Be nice.")
    shutil.copy(KANNADA, "mine.json")
    config = """
        accent = "#0b6e99"
        extra_css = ["mon thème.CSS"]
        [[tokenizer]]
        source = "mine.json"
        licence = "Terms #1.md"
    """
    result = build("--no-verify", config=config)
    assert "built, unverified" in result.output
    manifest = read_manifest(SITE)
    (sheet,) = manifest["extraCss"]
    assert (SITE / sheet).read_text("utf-8") == css
    assert f'href="{sheet}"' in (SITE / "index.html").read_text("utf-8")
    assert "#0b6e99" in (SITE / "icon.svg").read_text()
    (licence,) = manifest["tokenizers"][0]["licences"]
    assert licence == {"name": "Terms #1.md", "path": "tokenizers/mine/Terms_1_md.txt"}
    assert (SITE / licence["path"]).read_text() == "Be nice."


def test_sizes_near_githubs_limits_are_warned_of(monkeypatch):
    assert size_warnings({"small.json": 30_000_000}) == []
    (large_file,) = size_warnings({"large.json": 90_000_000})
    assert "large.json is 90.0 MB" in large_file
    monkeypatch.setattr("tokplay.site.report._PAGES_SITE_LIMIT", 10_000_000)
    assert "GitHub Pages takes at most" in build("kannada").stderr
