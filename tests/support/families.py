"""Every tested family as a source, with its tokenizer and its reference side by side."""

from dataclasses import dataclass

from tests.support.vocabularies import (
    FOLDER_FAMILIES,
    HUB_FAMILIES,
    TIKTOKEN_ENCODINGS,
    family_folder,
    ranks_file,
    tokenizer_json,
)
from tokplay.config import Config, TokenizerEntry
from tokplay.exporting import ExportJob
from tokplay.references import Reference
from tokplay.sources import resolve_sources
from tokplay_core.tokenizer import Tokenizer

# No encoding has this pattern: it uses \w, a POSIX class, a lookahead and a possessive run.
OWN_PATTERN = r"\p{Han}+|\d{1,2}+| ?[[:alpha:]]+|\w+|\s+(?!\S)|\s|[^\w\s]"

# Read as a bare file, these differ from what AutoTokenizer makes of their folder.
BARE_FAMILIES = ["llama2-bare", "mistral-bare", "smollm2-bare", "t5-bare", "xlm-roberta-bare"]
FAMILIES = [
    *FOLDER_FAMILIES,
    *BARE_FAMILIES,
    *TIKTOKEN_ENCODINGS,
    "own-ranks",
    "qwen-vl",
    "florence-2",
    "kannada",
]


@dataclass
class Family:
    name: str
    tokenizer: Tokenizer
    reference: Reference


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
    return Family(name, job.export().tokenizer(), job.reference)
