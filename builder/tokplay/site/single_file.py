"""Fold a built site into one HTML file that works from file://, where nothing can be fetched.

Whatever goes into the page goes in as base64, so no value can end the element that holds it.
"""

import base64
import gzip
import hashlib
import html
import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from tokplay.site.bundles import import_map, self_contained, with_bare_imports

_TAG = re.compile(r"<(?P<name>link|script|a|meta)\b[^>]*>")
_ADDRESS = re.compile(r'\b(?P<attribute>href|src)="(?P<path>[^"]*)"')
_POLICY = re.compile(r'http-equiv="Content-Security-Policy"', re.IGNORECASE)
_NEEDS_SERVER = re.compile(r'\brel="(?:manifest|preload|modulepreload|prefetch)"')
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def bundle(files: Mapping[str, bytes], manifest: Mapping[str, Any]) -> bytes:
    """The site's index.html with all that it needs of `files` inside."""
    worker = f"{manifest['assets']}js/worker/"
    scripts = {
        path: data.decode()
        for path, data in sorted(files.items())
        if path.startswith(manifest["assets"]) and path.endswith(".js")
    }
    page_scripts = {path: text for path, text in scripts.items() if not path.startswith(worker)}
    imports = json.dumps(import_map(page_scripts))
    linked = dict(files) | {
        path: with_bare_imports(path, page_scripts).encode() for path in page_scripts
    }
    fetched = {path: files[path] for path in _strings(manifest) if path in files}
    fetched[f"{worker}worker.js"] = self_contained(f"{worker}worker.js", scripts).encode()

    def rewrite(tag: re.Match[str]) -> str:
        if tag["name"] == "meta" and _POLICY.search(tag[0]):
            return _head(tag[0], imports)
        if tag["name"] == "link" and _NEEDS_SERVER.search(tag[0]):
            return ""
        return _ADDRESS.sub(lambda address: _inline(address, tag["name"], linked), tag[0])

    page = _TAG.sub(rewrite, files["index.html"].decode())
    # Last in the page, so that the first example shows while these megabytes are parsed.
    body, closing, rest = page.rpartition("</body>")
    holders = "".join(_holder(path, data) for path, data in sorted(fetched.items()))
    return f"{body}{holders}{closing}{rest}".encode()


def _head(policy_tag: str, imports: str) -> str:
    """The single file's own policy, then the import map, which must precede every module."""
    digest = _base64(hashlib.sha256(imports.encode()).digest())
    connect = re.search(r"connect-src([^;\"]*)", html.unescape(policy_tag))
    hubs = [source for source in connect[1].split() if "://" in source] if connect else []
    policy = "; ".join(
        [
            "default-src 'none'",
            f"script-src 'sha256-{digest}' 'wasm-unsafe-eval' data:",
            "worker-src data:",
            "style-src data:",
            "img-src data:",
            "font-src data:",
            " ".join(["connect-src", *(hubs or ["'none'"])]),
            "base-uri 'none'",
            "form-action 'none'",
        ]
    )
    return (
        f'<meta http-equiv="Content-Security-Policy" content="{html.escape(policy)}">\n'
        f'<script type="importmap">{imports}</script>'
    )


def _inline(address: re.Match[str], tag: str, files: Mapping[str, bytes]) -> str:
    path = posixpath.normpath(html.unescape(address["path"]))
    if path not in files or path.endswith(".html"):
        return address[0]
    media_type = _MEDIA_TYPES.get(posixpath.splitext(path)[1], "text/plain")
    url = f"data:{media_type};charset=utf-8;base64,{_base64(files[path])}"
    # Browsers do not navigate to a data: URL, but they do save one.
    saved = f' download="{html.escape(posixpath.basename(path))}"' if tag == "a" else ""
    return f'{address["attribute"]}="{url}"{saved}'


def _holder(path: str, data: bytes) -> str:
    """An element that static/js/engine/embedded.js reads."""
    packed = _base64(gzip.compress(data, compresslevel=6, mtime=0))
    return f'<script type="application/gzip" data-file="{html.escape(path)}">{packed}</script>\n'


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(item)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
