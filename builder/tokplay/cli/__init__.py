"""The `tokplay` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import errno
import io
import sys
from typing import Any

import click

from tokplay.cli.build import build
from tokplay.cli.catalog import list_catalog
from tokplay.cli.chat import chat
from tokplay.cli.check import check
from tokplay.cli.chunk import chunk
from tokplay.cli.count import count
from tokplay.cli.decode import decode
from tokplay.cli.diff import diff
from tokplay.cli.encode import encode
from tokplay.cli.extend import extend
from tokplay.cli.filter import filter_rows
from tokplay.cli.init import init
from tokplay.cli.prune import prune
from tokplay.cli.serve import serve
from tokplay.cli.train import train
from tokplay.cli.truncate import truncate
from tokplay.cli.verify import verify
from tokplay_core.errors import TokplayError

COMMANDS = [
    build,
    serve,
    init,
    list_catalog,
    encode,
    decode,
    chat,
    truncate,
    chunk,
    count,
    filter_rows,
    verify,
    check,
    diff,
    train,
    extend,
    prune,
]

# Windows shells leave ~ and * to the program, and click expands $$ and %% along with them.
_TAKE_TEXT = ("encode", "decode")


class _Group(click.Group):
    """Turns what users can cause into a message and exit status 1."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        takes_text = any(command in _TAKE_TEXT for command in sys.argv[1:2])
        return super().main(*args, **{"windows_expand_args": not takes_text, **kwargs})

    def invoke(self, ctx: click.Context) -> Any:
        from tokplay.support.console import printable

        try:
            return super().invoke(ctx)
        except click.ClickException as error:
            message = error.format_message()
            if printable(message) == message:
                raise
            kind = click.UsageError if isinstance(error, click.UsageError) else click.ClickException
            raise kind(printable(message)) from error
        except (TokplayError, MemoryError, OSError) as error:
            if isinstance(error, OSError) and error.errno == errno.EPIPE:
                raise  # The reader has gone, as after `| head`: click ends quietly.
            raise click.ClickException(printable(_explain(error))) from error


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for this input."
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}"
    return str(error)


@click.group(
    "tokplay",
    cls=_Group,
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tokplay")
def main() -> None:
    """Build a tokenizer playground that runs entirely in the visitor's browser.

    A SOURCE is an id in the config, tiktoken:NAME, a name from `tokplay list`, a file or folder,
    or a hub id with an optional @revision. ID=SOURCE sets its id.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Tokens come in every script, and not every terminal's encoding does.
        sys.stdout.reconfigure(errors="backslashreplace")
