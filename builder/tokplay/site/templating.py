"""Jinja for the pages, and the blocks that an author may fill."""

import re
from functools import cache

import jinja2
from markupsafe import Markup, escape

from tokplay.config import Config
from tokplay.support.assets import asset_dir
from tokplay.support.inputs import read_text
from tokplay_core.errors import TokplayError
from tokplay_core.spelling import not_one_of, plural

BLOCKS = ("head", "header", "intro", "footer")

_MAX_BLOCK_BYTES = 1_000_000
_LINE_END = re.compile(r"\r?\n")


@cache
def environment() -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(asset_dir("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    jinja.filters["thousands"] = "{:,}".format
    jinja.filters["plural"] = plural
    jinja.filters["token_text"] = _token_text
    return jinja


def author_blocks(config: Config) -> dict[str, Markup]:
    """Each block's HTML: `<block>.html` in the config's `templates` folder, or nothing."""
    blocks = dict.fromkeys(BLOCKS, Markup())
    paths = sorted(config.templates.iterdir()) if config.templates else []
    for path in paths:
        if path.suffix.lower() != ".html" or path.name.startswith("."):
            continue
        name = path.stem.lower()
        if name not in BLOCKS:
            raise TokplayError(f"{path}: {not_one_of(name, 'block', BLOCKS)}")
        try:
            template = environment().from_string(read_text(path, _MAX_BLOCK_BYTES))
            blocks[name] = Markup(template.render(title=config.title))
        except jinja2.TemplateSyntaxError as error:
            raise TokplayError(f"{path}, line {error.lineno}: {error.message}") from None
        except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError) as error:
            raise TokplayError(f"{path}: {error}. A block can use `title`.") from None
    return blocks


def _token_text(text: str) -> Markup:
    """Text with its line ends wrapped, as in ui/tokens/spans.js. HTML would lose a bare CR."""
    wrapped = _LINE_END.sub(r'<span class="newline">\g<0></span>', str(escape(text)))
    return Markup(wrapped.replace("\r", "&#13;"))
