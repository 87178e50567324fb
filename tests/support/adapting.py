"""For the tests of `extend` and `prune`, which judge the written folder with transformers."""

import json
from pathlib import Path

from tests.support.vocabularies import udhr


def corpus(language):
    path = Path(f"{language}.txt")
    path.write_text(udhr(language), "utf-8")
    return path


def auto_tokenizer(folder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(str(folder))


def embedding_map(folder):
    return json.loads(Path(folder, "embedding_map.json").read_bytes())


def unreachable(tokenizer, ids):
    model = tokenizer.backend_tokenizer.model
    if hasattr(model, "ignore_merges"):
        model.ignore_merges = False
    return [n for n in ids if [it.id for it in model.tokenize(model.id_to_token(n))] != [n]]
