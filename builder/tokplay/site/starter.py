"""The files that `tokplay init` writes."""

import json
import re
from importlib import metadata

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tokplay.config import CONFIG_NAME, TOOLS, Config
from tokplay.support.assets import asset_dir

WORKFLOW = ".github/workflows/tokplay.yml"

# No credentials, and nothing that means something to YAML or a shell.
_PUBLIC_URL = re.compile(r"https://[\w.:/~+-]+", re.ASCII)


def starter_files(*, github_pages: bool) -> dict[str, str]:
    """The text of each file, by its path."""
    templates = Environment(
        loader=FileSystemLoader(asset_dir("templates") / "starter"),
        # GitHub's own expressions are written ${{ like this }}.
        variable_start_string="<<",
        variable_end_string=">>",
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )
    config = templates.get_template("tokplay.toml.jinja")
    files = {CONFIG_NAME: config.render(defaults=Config(), tools=json.dumps(TOOLS))}
    if github_pages:
        files[WORKFLOW] = templates.get_template("pages.yml.jinja").render(package=_own_package())
    return files


def next_steps(*, github_pages: bool) -> list[str]:
    steps = [f"Edit {CONFIG_NAME}, and preview the site with `tokplay serve`."]
    if github_pages:
        if not _own_package():
            steps.append(f"In {WORKFLOW}, set TOKPLAY_PACKAGE to where pip finds tokplay.")
        steps.append('On GitHub, under Settings > Pages, set the source to "GitHub Actions".')
        steps.append("Commit both files and push.")
    return steps


def _own_package() -> str:
    """What makes pip install this very tokplay, or "" if it came from a local path.

    The bare name will not do: on a package index it may be somebody else's.
    """
    origin = json.loads(metadata.distribution("tokplay").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if not _PUBLIC_URL.fullmatch(url):
        return ""
    if repository := origin.get("vcs_info"):
        return f"{repository['vcs']}+{url}@{repository['commit_id']}"
    return str(url)
