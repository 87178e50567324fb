"""A small sound tokenizer with a chat template, as a model's folder, to plant defects in."""

import json
from functools import cache

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

TEMPLATE = (
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
SPECIAL = ["<|bos|>", "<|start|>", "<|end|>", "<|pad|>", "<|other|>"]
CORPUS = "The cat and the category of Things in 2024 say Hello to the other world. ಕನ್ನಡ " * 5


@cache
def _trained():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        special_tokens=SPECIAL,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([CORPUS], trainer)
    return tokenizer.to_str()


class Model:
    """Change `file`, `settings` (tokenizer_config.json), `config` or `generation`, then save."""

    def __init__(self):
        self.file = json.loads(_trained())
        self.vocab = self.file["model"]["vocab"]
        self.merges = self.file["model"]["merges"]
        self.settings = {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "bos_token": "<|bos|>",
            "eos_token": "<|end|>",
            "pad_token": "<|pad|>",
            "chat_template": TEMPLATE,
        }
        self.config = {"vocab_size": len(self.vocab) + 20}
        self.generation = None

    def add_entries(self, *tokens):
        for token in tokens:
            self.vocab[token] = max(self.vocab.values()) + 1

    def add_token(self, content, **flags):
        off = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)
        number = self.vocab.get(content, len(self.vocab))
        self.file["added_tokens"].append({"id": number, "content": content, **off, **flags})

    def swap(self, one, other):
        self.vocab[one], self.vocab[other] = self.vocab[other], self.vocab[one]

    def put_first(self, token, number):
        self.file["post_processor"] = {
            "type": "TemplateProcessing",
            "single": [
                {"SpecialToken": {"id": token, "type_id": 0}},
                {"Sequence": {"id": "A", "type_id": 0}},
            ],
            "pair": [{"Sequence": {"id": side, "type_id": 0}} for side in "AB"],
            "special_tokens": {token: {"id": token, "ids": [number], "tokens": [token]}},
        }

    def save(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        files = {"tokenizer": self.file, "tokenizer_config": self.settings, "config": self.config}
        if self.generation:
            files["generation_config"] = self.generation
        for name, content in files.items():
            (folder / f"{name}.json").write_text(json.dumps(content), "utf-8")
        return folder


def broken_on_purpose():
    """Entries with no merges, two swapped ids, lower-casing, and an end token never written."""
    model = Model()
    model.add_entries("zzqa", "zzqb", "zzqc")
    model.swap("Ġcat", "Ġworld")
    model.file["normalizer"] = {"type": "Lowercase"}
    model.settings["eos_token"] = "<|other|>"
    return model
