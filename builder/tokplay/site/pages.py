"""Render the site's HTML: the page around the first example's tokens."""

import tomllib
from itertools import groupby
from typing import Any
from urllib.parse import urlsplit

from tokplay.config import DEFAULT_HUB, TABS, Config
from tokplay.exporting import Exported
from tokplay.site.embed import joined_sheets, render_embeds
from tokplay.site.modules import static_imports
from tokplay.site.prerender import Prerendered
from tokplay.site.templating import author_blocks, environment
from tokplay.support.assets import asset_dir
from tokplay_core.quality.review import review_encoding

_FIRST_MODULES = ("main.js", "shell/shell.js", "tools/tokenize/index.js")
# The hub answers a download with a redirect to one of these.
_HUB_MIRRORS = ("https://*.huggingface.co", "https://*.hf.co")


def site_examples(config: Config) -> list[dict[str, str]]:
    if config.example:
        return [{"title": example.title, "text": example.text} for example in config.example]
    defaults = tomllib.loads((asset_dir("data") / "examples.toml").read_text(encoding="utf-8"))
    return list(defaults["example"])


def render_pages(config: Config, manifest: dict[str, Any], first: Exported) -> dict[str, str]:
    """The text of each generated file, by its path in the site."""
    pages = {}
    assets = manifest["assets"]
    tokenizer, example = first.tokenizer(), manifest["examples"][0]["text"]
    template = environment().get_template("index.html")
    pages["index.html"] = template.render(
        site=manifest,
        tab_groups=tab_groups(config.tools),
        shown=next(entry for entry in manifest["tokenizers"] if entry["id"] == first.source.id),
        first=Prerendered(first.source.id, tokenizer, example),
        review=review_encoding(tokenizer, example, tokenizer.encoding(example)),
        policy=content_security_policy(manifest["hub"]),
        hub_host=urlsplit(manifest["hub"] or "").netloc,
        modules=[f"{assets}js/{path}" for path in static_imports(*_FIRST_MODULES)],
        blocks=author_blocks(config),
    )
    if not manifest["singleFile"]:
        engine = [f"{assets}js/{path}" for path in static_imports("embed/service.js")]
        policy = content_security_policy(hub=False)
        pages |= render_embeds(config, manifest, policy=policy, engine_modules=engine)
    return pages


def tab_groups(tools: list[str]) -> list[tuple[str, dict[str, str]]]:
    """Each group's title, and its tabs' purposes. An order that splits a group gets no titles."""
    groups = [
        (title, {tool: TABS[tool][1] for tool in members})
        for title, members in groupby(tools, key=lambda tool: TABS[tool][0])
    ]
    if 1 < len(groups) == len(dict(groups)):
        return groups
    return [("", {tool: TABS[tool][1] for tool in tools})]


def content_security_policy(hub: str | bool) -> str:
    """The site's own origin, and the hub where it is on. A blob: worker inherits this policy."""
    connect = ["'self'"]
    if isinstance(hub, str):
        connect.append("{0.scheme}://{0.netloc}".format(urlsplit(hub)))
    if hub == DEFAULT_HUB:
        connect += _HUB_MIRRORS
    return "; ".join(
        [
            "default-src 'self'",
            "script-src 'self' 'wasm-unsafe-eval'",
            "worker-src 'self' blob:",
            "img-src 'self' data:",
            f"connect-src {' '.join(connect)}",
            "object-src 'none'",
            "base-uri 'none'",
            "form-action 'none'",
        ]
    )


def page_stylesheet(config: Config) -> str:
    """One file, since each that blocks rendering also holds up Python's download."""
    names = ["base.css", "controls.css", "page.css", "input.css", "tokens.css", "workbench.css"]
    accent = f":root {{ --brand: {config.accent}; }}\n" if config.accent else ""
    return joined_sheets(*names, "picker.css", "health.css", "tools/tokenize.css") + accent


def tabs_stylesheet(config: Config) -> str:
    """For the tabs that only a script draws. It is fetched when the first of them opens."""
    names = [f"tools/{tool}.css" for tool in config.tools if tool != "tokenize"]
    return joined_sheets("word-view.css", *(n for n in names if (asset_dir("css") / n).is_file()))
