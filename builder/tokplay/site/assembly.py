"""Lay out the site's files, and write the manifest that tells the page where they are."""

import re
from collections.abc import Sequence
from typing import Any

from tokplay.config import Config
from tokplay.exporting import Exported
from tokplay.runtime.notices import runtime_notices
from tokplay.runtime.prepare import Runtime
from tokplay.site.contents import SiteFiles, short_hash
from tokplay.site.languages import add_languages
from tokplay.site.offline import SERVICE_WORKER, add_offline_files
from tokplay.site.pages import page_stylesheet, render_pages, site_examples, tabs_stylesheet
from tokplay.site.single_file import bundle
from tokplay.sources.names import maker_of, models_of
from tokplay.support.assets import asset_dir, read_tree
from tokplay.support.ids import portable_name
from tokplay_core.errors import TokplayError
from tokplay_core.parsing import decode_text


def assemble(
    config: Config, exports: Sequence[Exported], runtime: Runtime, *, single_file: bool
) -> dict[str, bytes]:
    """The content of every file of the site, by its path."""
    files = SiteFiles()
    first = _shown_first(config, exports)
    manifest = {
        "title": config.title,
        "default": first.source.id,
        "tools": list(config.tools),
        "hub": config.hub,
        "examples": site_examples(config),
        "assets": _add_assets(files, config),
        "extraCss": _add_extra_css(files, config),
        "singleFile": single_file,
        "runtime": _add_runtime(files, runtime),
        "tokenizers": [_add_tokenizer(files, exported) for exported in exports],
        "data": add_languages(files, exports) if "languages" in config.tools else {},
        "licences": files.add("licences/index.txt", runtime_notices()),
    }
    manifest["version"] = version = short_hash(files.contents)

    pages = render_pages(config, manifest, first)
    for path, text in pages.items():
        files.add(path, text.encode())
    add_offline_files(files, config, version=version)
    if single_file:
        return {"index.html": bundle(files.contents, manifest)}
    files.add(".nojekyll", b"")  # Else GitHub Pages drops the files that start with "_".
    return files.contents


def _shown_first(config: Config, exports: Sequence[Exported]) -> Exported:
    """The config's default, unless that was skipped or the command line named other sources."""
    return next((each for each in exports if each.source.id == config.default), exports[0])


def _add_assets(files: SiteFiles, config: Config) -> str:
    scripts = read_tree(asset_dir("js"), "*.js")
    del scripts[SERVICE_WORKER]
    assets = {f"js/{path}": data for path, data in scripts.items()}
    assets["css/page.css"] = page_stylesheet(config).encode()
    assets["css/tabs.css"] = tabs_stylesheet(config).encode()
    assets["css/embed-page.css"] = (asset_dir("css") / "embed-page.css").read_bytes()
    return files.add_hashed_folder("assets", assets)


def _add_extra_css(files: SiteFiles, config: Config) -> list[str]:
    paths = []
    for number, sheet in enumerate(config.extra_css, start=1):
        try:
            text = decode_text(sheet.read_bytes(), str(sheet))
        except OSError as error:
            raise TokplayError(f"Cannot read extra_css {sheet}: {error.strerror}.") from error
        paths.append(files.add_hashed(f"assets/extra-{number}.css", text.encode())["path"])
    return paths


def _add_runtime(files: SiteFiles, runtime: Runtime) -> dict[str, Any]:
    parts = {
        "loader": ("pyodide.mjs", runtime.loader),
        "module": ("pyodide.asm.mjs", runtime.module),
        "wasm": ("pyodide.asm.wasm", runtime.wasm),
        "lock": ("pyodide-lock.json", runtime.lock),
        "stdlib": ("stdlib.zip", runtime.stdlib),
    }
    return {
        "folder": files.add_hashed_folder("runtime", dict(parts.values())),
        **{role: files.hashed[f"runtime/{name}"] for role, (name, _) in parts.items()},
        "core": files.add_hashed("python/core.zip", runtime.core),
        "jinja": files.add_hashed("python/jinja.zip", runtime.jinja),
    }


def _add_tokenizer(files: SiteFiles, exported: Exported) -> dict[str, Any]:
    source, terms = exported.source, exported.terms
    place = f"tokenizers/{portable_name(source.id)}"
    return {
        "id": source.id,
        "name": source.name,
        "maker": maker_of(source),
        "models": models_of(source),
        "file": files.add_hashed(f"{place}.json", exported.data),
        "info": {key: value for key, value in exported.info.items() if key != "specialTokens"},
        "proof": exported.proof,
        "licence": terms.licence and {"name": terms.licence.name, "url": terms.licence.url},
        "notices": terms.notices,
        "licences": [
            {"name": name, "path": files.add(f"{place}/{text_name}", terms.files[name])}
            for name, text_name in _text_names(sorted(terms.files)).items()
        ],
    }


def _text_names(names: Sequence[str]) -> dict[str, str]:
    """Names that are safe in a URL, differ on any file system, and show as plain text."""
    stems: dict[str, str] = {}
    for name in names:
        stem = portable_name(re.sub(r"[^A-Za-z0-9-]+", "_", name.removesuffix(".txt")))
        while stem.lower() in map(str.lower, stems.values()):
            stem += "_"
        stems[name] = stem
    return {name: f"{stem}.txt" for name, stem in stems.items()}
