"""The files through which other pages show the site's tokenizers."""

import json
import re
from collections.abc import Sequence
from typing import Any

from tokplay.config import Config
from tokplay.site.bundles import classic_script
from tokplay.site.templating import environment
from tokplay.support.assets import asset_dir

_SHEETS = ("base.css", "controls.css", "tokens.css", "word-view.css", "embed.css")
_COMMENT_OR_INDENT = re.compile(r"/\*.*?\*/|(?<=\n)\s+", re.DOTALL)


def render_embeds(
    config: Config, manifest: dict[str, Any], *, policy: str, engine_modules: Sequence[str]
) -> dict[str, str]:
    site = _for_figures(manifest)
    css = figure_css(*_SHEETS) + _accent(config)
    template = environment().get_template
    blank_card = template("figure.html").module.blank_card()  # type: ignore[attr-defined]
    parts = json.dumps({"manifest": site, "markup": blank_card, "css": css}, separators=(",", ":"))
    return {
        "embed.js": classic_script("embed/element.js", f"install({parts})"),
        # For docs figures while they have no script.
        "embed.css": f'@charset "utf-8";\n{css}',
        "embed.html": template("embed.html").render(site=site, policy=policy),
        "embed-engine.html": template("embed-engine.html").render(
            site=site, policy=policy, modules=engine_modules
        ),
    }


def _for_figures(manifest: dict[str, Any]) -> dict[str, Any]:
    """The manifest less what only the playground shows."""
    tokenizers: list[dict[str, Any]] = [
        {**entry, "proof": None, "licences": []} for entry in manifest["tokenizers"]
    ]
    return {**manifest, "tokenizers": tokenizers, "examples": [], "data": {}, "hub": False}


def joined_sheets(*names: str) -> str:
    css = "".join((asset_dir("css") / name).read_text(encoding="utf-8") for name in names)
    return _COMMENT_OR_INDENT.sub("", css)


def figure_css(*sheets: str) -> str:
    # On the host element, the variables would give way to any rule of the page around it.
    return joined_sheets(*sheets).replace(":root", ".figure")


def _accent(config: Config) -> str:
    return f".figure {{ --brand: {config.accent}; }}\n" if config.accent else ""
