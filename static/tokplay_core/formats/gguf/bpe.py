"""llama.cpp's BPE vocabularies: "gpt2" and "gemma4"."""

from __future__ import annotations

from tokplay_core.export.components import Spec
from tokplay_core.formats.gguf.header import Header
from tokplay_core.formats.gguf.splitting import Splitting
from tokplay_core.formats.gguf.stages import MARK_SPACES, marker_decoder, split, unsupported
from tokplay_core.formats.gguf.tokens import KEY, Tokens
from tokplay_core.formats.ranks import UTF8_BYTES
from tokplay_core.pipeline.models.bpe import BPE
from tokplay_core.unicode.byte_alphabet import ALPHABET


def bpe_stages(header: Header, tokens: Tokens, splitting: Splitting) -> Spec:
    model: Spec = {
        "type": "BPE",
        "tokens": tokens.texts,
        "merges": _merges(header, tokens),
        "ignore_merges": splitting.ignore_merges,
    }
    steps = [split(pattern, "Isolated") for pattern in splitting.patterns]
    stages = {"model": model, "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps}}
    if not splitting.byte_level:
        model["byte_fallback"] = True
        merging = BPE(model)
        _require_whole_line_breaks(header, merging)
        model["sticky"] = merging.find_sticky()
        return stages | {"normalizer": MARK_SPACES, "decoder": marker_decoder(prefixed=False)}

    steps.append({"type": "ByteLevel", "add_prefix_space": False, "use_regex": False})
    if missing := [ALPHABET[byte] for byte in UTF8_BYTES if ALPHABET[byte] not in tokens.ids]:
        if splitting.ignore_merges:
            raise unsupported(header, "lacks a token for some bytes, and takes words whole")
        # llama.cpp drops such a byte after merging, so its neighbours never meet.
        escaped = "".join(rf"\x{{{ord(letter):X}}}" for letter in missing)
        steps.append(split(f"[{escaped}]", "Removed"))
    return stages | {"decoder": {"type": "ByteLevel"}}


def _merges(header: Header, tokens: Tokens) -> dict[str, list[int]]:
    if KEY + "merges" not in header:
        raise header.damaged("it has no merges")
    ids = tokens.ids
    lefts, rights, merged = [], [], []
    for merge in dict.fromkeys(header.texts(KEY + "merges")):  # One listed twice keeps its rank.
        if (space := merge.find(" ", 1)) < 0:
            continue
        left, right = merge[:space], merge[space + 1 :]
        try:
            lefts.append(ids[left])
            rights.append(ids[right])
            merged.append(ids[left + right])
        except KeyError as error:
            raise unsupported(header, f"has a merge that needs the missing token {error}") from None
    return {"left": lefts, "right": rights, "merged": merged}


def _require_whole_line_breaks(header: Header, model: BPE) -> None:
    """llama.cpp takes a run of line breaks whole if it is a token. Merging must do the same."""
    runs = {number: token for token, number in model.ids.items() if not token.strip("\n")}
    ranks = [rank for rank, merged in enumerate(model.merges["merged"]) if merged in runs]
    merges = {side: [ids[rank] for rank in ranks] for side, ids in model.merges.items()}
    only_runs = BPE({**model.spec, "merges": merges})
    if any(len(only_runs.tokenize(run)) > 1 for run in runs.values()):
        raise unsupported(header, "has a run of line breaks that its merges do not make")
