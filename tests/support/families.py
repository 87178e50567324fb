"""Every tested family as a source, with its tokenizer and its reference side by side."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.batches import batch_answers
from tests.support.chats import reference_chats
from tests.support.texts import reported_inputs
from tests.support.vocabularies import (
    FOLDER_FAMILIES,
    HUB_FAMILIES,
    TIKTOKEN_ENCODINGS,
    UDHR_LANGUAGES,
    family_folder,
    ranks_file,
    tekken_file,
    tokenizer_json,
    udhr,
)
from tokplay.config import Config, TokenizerEntry
from tokplay.exporting import ExportJob
from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.base import Reference
from tokplay.sources import resolve_sources
from tokplay.support.cache import remember
from tokplay.verification.cases import hard_texts
from tokplay_core.codec import Codec

# No encoding has this pattern: it uses \w, a POSIX class, a lookahead and a possessive run.
OWN_PATTERN = r"\p{Han}+|\d{1,2}+| ?[[:alpha:]]+|\w+|\s+(?!\S)|\s|[^\w\s]"

# Read as a bare file, these differ from what AutoTokenizer makes of their folder.
BARE_FAMILIES = ["llama2-bare", "mistral-bare", "smollm2-bare", "t5-bare", "xlm-roberta-bare"]
# Each has the pipeline of another family, or a small copy among the quicker tests.
TWINS = {"bart", "mistral-bare", "xlm-roberta-bare", "llama3.1", "mistral-nemo", "modernbert"}
TWINS |= {"clip", "tekken", "vocab-txt", "vocab-json"}
NAMES = [
    *FOLDER_FAMILIES,
    *BARE_FAMILIES,
    *TIKTOKEN_ENCODINGS,
    "own-ranks",
    "tekken",
    "vocab-txt",
    "vocab-json",
    "qwen-vl",
    "florence-2",
    "kannada",
]
FAMILIES = [pytest.param(n, marks=[pytest.mark.exhaustive] if n in TWINS else []) for n in NAMES]


@dataclass
class Family:
    name: str
    tokenizer: Codec
    reference: Reference
    job: ExportJob


def family_table(name):
    """The family's [[tokenizer]] table."""
    if name in HUB_FAMILIES:
        table = {"source": HUB_FAMILIES[name]}
    elif name in FOLDER_FAMILIES:
        table = {"source": str(family_folder(name))}
    elif name in BARE_FAMILIES:
        table = {"source": str(tokenizer_json(name.removesuffix("-bare")))}
    elif name in TIKTOKEN_ENCODINGS:
        table = {"source": f"tiktoken:{name}"}
    elif name == "own-ranks":
        special_tokens = {"<|end|>": 50300, "<|é 2|>": 50400}
        file = str(ranks_file("r50k_base"))
        table = {"source": file, "pattern": OWN_PATTERN, "special_tokens": special_tokens}
    elif name == "tekken":
        table = {"source": str(tekken_file())}
    elif name == "vocab-txt":
        table = {"source": str(family_folder("mbert") / "vocab.txt")}
    elif name == "vocab-json":
        table = {"source": str(family_folder("gpt2") / "vocab.json")}
    elif name == "qwen-vl":
        table = {"source": str(ranks_file(name)), "preset": name}
    else:
        table = {"source": name}
    return {"id": name, **table}


def export_job(**table):
    (source,) = resolve_sources([], Config(tokenizer=[TokenizerEntry(**table)]))
    return ExportJob(source, refresh=False)


def load_family(name, **options):
    job = export_job(**family_table(name), **options)
    return Family(name, job.export().tokenizer(), job.reference, job)


def reference_answers(job):
    """The reference's results for a slice of texts, as `window.tokplay` would give them.

    They are kept, since loading a large reference once more would be most of a test's time.
    """

    def ask():
        reference = job.reference
        texts = [text for text in hard_texts(reference.added_tokens()) if "<img>" not in text]
        texts += [udhr(language)[:100] for language in UDHR_LANGUAGES] + reported_inputs(300)
        texts.append("Picture 1: <img>ಮನೆ.png</img>")
        cases = []
        for text in texts:
            encoding = reference.encode(text, add_special_tokens=True)
            decoded = [reference.decode(encoding.ids, skip_special_tokens=s) for s in (False, True)]
            cases.append({"text": text, **encoding._asdict(), "decoded": decoded})
        chats = reference_chats(reference.tokenizer) if isinstance(reference, AutoTokenizer) else []
        answers = {"cases": cases, "chats": chats, "batches": batch_answers(reference)}
        return json.dumps(answers).encode()

    code = [
        Path(__file__).with_name(f"{name}.py").read_bytes()
        for name in ("families", "batches", "chats")
    ]
    return json.loads(remember("test-answers", [job.key, *code], ask))
