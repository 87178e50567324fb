"""`tokplay truncate`"""

from contextlib import suppress
from pathlib import Path

import click

from tokplay.cli.options import config_option, paths_or_pipe, special_text_option
from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TEXT_CHARACTERS


@click.command()
@click.argument("source")
@click.argument(
    "file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    required=True,
    metavar="N",
    help="The most tokens to keep, special ones included.",
)
@click.option(
    "--side",
    type=click.Choice(["left", "right"]),
    default="right",
    show_default=True,
    help="The side that is cut off.",
)
@special_text_option
@config_option
def truncate(
    source: str,
    file: Path | None,
    limit: int,
    side: str,
    special_tokens: str | None,
    config_path: Path | None,
) -> None:
    """Print the longest start, or end, of FILE or standard input that fits in N tokens."""
    import tokplay
    from tokplay.support.console import write_exactly

    (path,) = paths_or_pipe((file,) if file else ())
    tokenizer = tokplay.load(source, config=config_path)
    text, is_whole = _read_side(path, keeps_start=side == "right")
    kept = tokenizer.truncate(text, limit, side=side, special_tokens=special_tokens)
    if kept == text and not is_whole:
        raise TokplayError(
            f"The result would be longer than the limit of {MAX_TEXT_CHARACTERS:,} characters. "
            "Lower --limit."
        )
    write_exactly(kept)


def _read_side(path: Path, *, keeps_start: bool) -> tuple[str, bool]:
    """As much of the file's start or end as one text may hold, and whether that is all of it."""
    from tokplay.corpus import NoText, read_texts

    passages: list[str] = []
    size, is_whole = 0, True
    with suppress(NoText):
        for row in read_texts([path], as_text=True):
            passages += row.texts
            size += len(passages[-1])
            while size > MAX_TEXT_CHARACTERS:
                size -= len(passages.pop(-1 if keeps_start else 0))
                is_whole = False
            if keeps_start and not is_whole:
                break
    return "".join(passages), is_whole
