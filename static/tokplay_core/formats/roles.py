"""Finds which token pads, ends and so on, from the names that such tokens usually have."""

from tokplay_core.export.schema import Export

_CONVENTIONAL_NAMES = {
    "pad": ("[PAD]", "<pad>", "<PAD>", "<|pad|>", "<|padding|>"),
    "unk": ("[UNK]", "<unk>", "<UNK>", "<|unk|>"),
    "bos": ("[BOS]", "<bos>", "<BOS>", "<s>", "<|begin_of_text|>", "<|startoftext|>"),
    "eos": ("[EOS]", "<eos>", "<EOS>", "</s>", "<|end_of_text|>", "<|endoftext|>"),
    "sep": ("[SEP]",),
    "cls": ("[CLS]", "<cls>"),
    "mask": ("[MASK]", "<mask>", "<MASK>"),
}
ROLES = tuple(_CONVENTIONAL_NAMES)


def conventional_roles(export: Export) -> dict[str, str]:
    model = export["model"]
    added = {token["content"] for token in export["added_tokens"]}
    # An ordinary entry such as `<s>` may be a piece of HTML, so added tokens come first.
    known = added or set(model["tokens"])
    roles = {
        role: name
        for role, names in _CONVENTIONAL_NAMES.items()
        for name in reversed(names)
        if name in known
    }
    unknown_id = model.get("unk_id")
    unknown = model.get("unk_token") if unknown_id is None else model["tokens"][unknown_id]
    return roles if unknown is None else {**roles, "unk": unknown}
