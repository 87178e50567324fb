"""Build real sites for tests."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from tests.support.server import StaticServer
from tokplay.config import load_config
from tokplay.site.build import build_site
from tokplay.sources import resolve_sources


@dataclass
class Site:
    folder: Path
    server: StaticServer

    @property
    def url(self):
        return self.server.url

    @property
    def manifest(self):
        return read_manifest(self.folder)


def build(folder, *sources, config="", **options):
    """Build `folder`/site from these sources, or from those in `config`, the text of a config."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokplay.toml").write_text(config, "utf-8")
    loaded = load_config(folder / "tokplay.toml")
    build_site(resolve_sources(sources, loaded), loaded, output=folder / "site", **options)
    return folder / "site"


def read_manifest(folder):
    page = (folder / "index.html").read_text("utf-8")
    return json.loads(re.search(r'(?s)<script[^>]* id="site"[^>]*>(.*?)</script>', page)[1])


def read_folder(folder):
    """Every file under `folder`, hidden ones too."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
