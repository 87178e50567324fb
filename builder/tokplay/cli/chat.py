"""`tokplay chat`"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tokplay.cli.options import config_option
from tokplay_core.limits import MAX_TOKENIZER_BYTES

if TYPE_CHECKING:
    from tokplay_core.api.results import Chat
    from tokplay_core.codec import Codec

# A request may carry its pictures with it.
_MAX_BYTES = MAX_TOKENIZER_BYTES


@click.command()
@click.argument("source")
@click.argument("file", required=False, type=click.Path(allow_dash=True, path_type=Path))
@click.option(
    "--chat-template",
    "template_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Use this template in place of the tokenizer's own.",
)
@click.option("--json", "as_json", is_flag=True, help='Print {"text", "ids"}.')
@config_option
def chat(
    source: str,
    file: Path | None,
    template_path: Path | None,
    as_json: bool,
    config_path: Path | None,
) -> None:
    """Print the prompt for the chat or request in FILE or standard input.

    With neither, print the model's chat template.
    """
    from tokplay.api.arguments import open_source, read_template
    from tokplay.support.console import warn, write_exactly
    from tokplay_core.chat.messages import Conversation
    from tokplay_core.chat.render import choose_template

    text = _given_text(file)
    wants_template = not file and not text
    if not wants_template and not text.strip():
        name = file if file and str(file) != "-" else "The standard input"
        raise click.ClickException(f"{name} is empty. Give a chat as JSON.")
    if wants_template and as_json:
        raise click.UsageError("--json needs a chat: give FILE, or pipe one in.")
    template = read_template(template_path)
    _, codec = open_source(source, config_path)
    if wants_template:
        write_exactly(choose_template(codec, template, Conversation([])))
        return
    result = _chat_of(codec, text, file if str(file) != "-" else None, template)
    for warning in result.get("warnings", []):
        warn(warning)
    if as_json:
        click.echo(json.dumps(result))
    else:
        write_exactly(result["text"])


def _given_text(file: Path | None) -> str:
    from tokplay.support.inputs import read_standard_input, read_text

    if file and str(file) != "-":
        return read_text(file, _MAX_BYTES)
    return "" if not file and sys.stdin.isatty() else read_standard_input(_MAX_BYTES)


def _chat_of(codec: "Codec", text: str, file: Path | None, template: str | None) -> "Chat":
    from tokplay_core.api.tokenizer import Tokenizer
    from tokplay_core.chat.messages import parse_chat, read_conversation, requested_ending
    from tokplay_core.chat.parts import in_folder

    name = str(file or "The standard input")
    parsed = parse_chat(text, name, "Give one of them, or count them all with `tokplay count`.")
    given, _ = read_conversation(parsed, name)
    options: dict[str, Any] = {
        **given.variables,
        **requested_ending(given),
        "messages": in_folder(given.messages, str(file.parent)) if file else given.messages,
        "tools": given.tools,
        "documents": given.documents,
        "chat_template": template,
    }
    return Tokenizer(codec).chat(**options)
