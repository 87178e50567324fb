"""Reads tiktoken's ranks file: on each line, a token in base64 and its rank."""

from __future__ import annotations

from binascii import a2b_base64

from tokplay_core.errors import TokplayError
from tokplay_core.export.schema import Export, new_export
from tokplay_core.formats.numbering import check_id, list_by_id
from tokplay_core.formats.roles import conventional_roles
from tokplay_core.parsing import refuse_stand_ins
from tokplay_core.unicode.byte_alphabet import spell

UTF8_BYTES = [*range(0xC0), *range(0xC2, 0xF5)]


def is_ranks(lines: list[str]) -> bool:
    """A line such as "Year 2020" parses too, but only ranks have single bytes among them."""
    try:
        return any(len(token) == 1 for token in parse_ranks("\n".join(lines[:1000]), ""))
    except TokplayError:
        return False


def require_all_bytes(ranks: dict[bytes, int], name: str) -> None:
    if missing := [byte for byte in UTF8_BYTES if bytes([byte]) not in ranks]:
        raise TokplayError(
            f"{name} has no rank for the byte 0x{missing[0]:02X}, and tiktoken crashes on text "
            "that has it. If the file was cut off, download it again."
        )


def parse_ranks(text: str, name: str) -> dict[bytes, int]:
    refuse_stand_ins(text, name)
    ranks: dict[bytes, int] = {}
    lines_by_rank: dict[int, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not (fields := line.split()):
            continue
        try:
            encoded, digits = fields
            # Whisper's file spells its one empty token "=".
            token = b"" if encoded == "=" else a2b_base64(encoded, strict_mode=True)
            rank = int(digits)
        except ValueError:
            raise TokplayError(
                f"Line {number} of {name}, {line[:60]!r}, is not a token in base64 and its rank. "
                "Check that this is a whole .tiktoken file, and not one that was cut off."
            ) from None
        if rank in lines_by_rank or token in ranks:
            earlier = lines_by_rank[ranks.get(token, rank)]
            raise TokplayError(
                f"Line {number} of {name} repeats the {'token' if token in ranks else 'rank'} of "
                f"line {earlier}. Remove one of them; if it is the last line, the file was cut off."
            )
        ranks[token] = check_id(encoded, rank)
        lines_by_rank[rank] = number
    return ranks


def ranks_export(
    ranks: dict[bytes, int], *, pattern: str, special_tokens: dict[str, int]
) -> Export:
    model = {"type": "Ranks", **list_by_id({spell(token): rank for token, rank in ranks.items()})}
    added = []
    for content, token_id in special_tokens.items():
        if not content or any(model["tokens"][check_id(content, token_id) : token_id + 1]):
            raise TokplayError(
                f"The special token {content!r} needs some text, and an id that no rank has. "
                f"It has {token_id}; the first free id after the ranks is {len(model['tokens'])}."
            )
        added.append({"id": token_id, "content": content, "special": True})
    split = {
        "type": "Split",
        "pattern": {"FancyRegex": pattern},
        "behavior": "Removed",
        "invert": True,
    }
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "use_regex": False}
    stages = {
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [split, byte_level]},
        "decoder": {"type": "ByteLevel"},
    }
    export = new_export(model, added, stages)
    export["settings"]["roles"] = conventional_roles(export) if added else {}
    return export
