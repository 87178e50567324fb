"""The files that make a site installable, and let it work with no network."""

import json

from tokplay.config import Config
from tokplay.site.contents import SiteFiles, short_hash
from tokplay.support.assets import asset_dir

SERVICE_WORKER = "offline/service-worker.js"

_DEFAULT_ACCENT = "#3b5bdb"
# Without these the page still starts, so they are saved only once used or asked for.
_ON_DEMAND = ("tokenizers/", "data/", "python/jinja")


def add_offline_files(files: SiteFiles, config: Config, *, version: str) -> None:
    """Call this last: the service worker lists every other file."""
    icon = (asset_dir("templates") / "icon.svg").read_text("utf-8")
    files.add("icon.svg", icon.replace("currentColor", config.accent or _DEFAULT_ACCENT).encode())
    files.add("manifest.webmanifest", _web_manifest(config.title))
    files.add("sw.js", _service_worker(files, version))


def _web_manifest(title: str) -> bytes:
    manifest = {
        "name": title,
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "icons": [{"src": "icon.svg", "sizes": "any", "type": "image/svg+xml"}],
    }
    return json.dumps(manifest, indent=2).encode()


def _service_worker(files: SiteFiles, version: str) -> bytes:
    hashed = {file["path"]: (name, file) for name, file in files.hashed.items()}
    listing = []
    for path, data in files.contents.items():
        name, file = hashed.get(path, (path, {"path": path, "bytes": len(data)}))
        listing.append({**file, "name": name, "essential": not name.startswith(_ON_DEMAND)})
    script = (asset_dir("js") / SERVICE_WORKER).read_bytes()
    build = short_hash({**files.contents, SERVICE_WORKER: script})
    site = {"version": version, "build": build, "files": listing}
    return f"self.site = {json.dumps(site, separators=(',', ':'))};\n\n".encode() + script
