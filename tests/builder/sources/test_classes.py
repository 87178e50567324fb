"""What transformers does around a pipeline: its classes, and the keys of its config."""

import ast
import inspect
import json
import re
from pathlib import Path

import pytest
import transformers
from tokenizers import pre_tokenizers

import tokplay
from tests.support.codecs import load_codec, public
from tests.support.samples import small_bpe, small_json
from tokplay import TokplayError
from tokplay.references.auto_tokenizer import AutoTokenizer
from tokplay.references.classes import REFUSED, REPRODUCED
from tokplay.verification.proof import prove

BYTES = sorted(pre_tokenizers.ByteLevel.alphabet())
LETTERS = ["▁", *map(chr, range(33, 127))]
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
BERT = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def numbered(*groups):
    return {token: n for n, token in enumerate(token for group in groups for token in group)}


BYTE_BPE = {"vocab": numbered(SPECIAL, BYTES, ["at"]), "merges": [("a", "t")]}
SPACED_BPE = {"vocab": numbered(SPECIAL, LETTERS, ["at"]), "merges": [("a", "t")]}
UNIGRAM = {"vocab": [(token, -1.0) for token in [*SPECIAL, *LETTERS, "at"]]}
CLIP_ENDS = [f"{byte}</w>" for byte in BYTES]
ARGUMENTS = {
    "CLIPTokenizer": {"vocab": numbered(BYTES, CLIP_ENDS, ["at</w>"]), "merges": [("a", "t</w>")]},
    "CodeGenTokenizer": BYTE_BPE,
    "CodeLlamaTokenizer": SPACED_BPE,
    "DPRReaderTokenizer": {"vocab": numbered(BERT, LETTERS)},
    "LasrTokenizer": {**UNIGRAM, "extra_ids": 0},
    "LukeTokenizer": BYTE_BPE,
    "MBart50Tokenizer": UNIGRAM,
    "MBartTokenizer": UNIGRAM,
    "MLukeTokenizer": UNIGRAM,
    "NllbTokenizer": SPACED_BPE,
    "ParakeetTokenizer": {"tokenizer_object": small_bpe(), "pad_token": "[PAD]"},
    "SeamlessM4TTokenizer": SPACED_BPE,
}
# Whisper is among the tested families, and the other is an old name.
TESTED_ELSEWHERE = {"WhisperTokenizer", "DPRReaderTokenizerFast"}

ENCODES_OR_DECODES = re.compile(
    r"__call__|_?(batch_)?(en|de)code.*|_?pad|set_truncation_and_padding|_switch_to_input_mode"
    r"|(apply|get)_chat_template|_convert_encoding|clean_up_tokenization"
)
CHANGES_ITS_PIPELINE = re.compile(r"\.custom\(|_tokenizer\.(en|de)code(_batch)? =")

# Each key that transformers reads from tokenizer_config.json, by how it reaches an export.
KEYS = {
    "in the pipeline, once loaded": """
        add_bos_token add_eos_token add_prefix_space added_tokens_decoder additional_special_tokens
        fix_mistral_regex gguf_file merges model_specific_special_tokens post_processor
        tokenizer_file tokenizer_object unk_id vocab vocab_file _spm_precompiled_charsmap""",
    "as a setting": """
        chat_control_tokens chat_template clean_up_tokenization_spaces
        clean_up_tokenization_spaces_for_bpe_even_though_it_will_corrupt_output max_len
        model_input_names model_max_length padding_side sanitize_control_tokens
        split_special_tokens truncation_side""",
    "turned off, with a note": """
        _json_padding _json_truncation tokenizer_padding tokenizer_truncation""",
    "not at all, since it changes no result": """
        backend files_loaded name_or_path processor_class response_schema response_template
        tokenizer verbose""",
}


def classes_that_override():
    classes = {}
    for path in Path(transformers.__file__).parent.glob("models/*/tokenization_*.py"):
        text = path.read_text("utf-8")
        for node in ast.parse(text).body:
            if isinstance(node, ast.ClassDef):
                source = "\n".join(text.split("\n")[node.lineno : node.end_lineno])
                methods = [item.name for item in node.body if isinstance(item, ast.FunctionDef)]
                overrides = any(map(ENCODES_OR_DECODES.fullmatch, methods))
                bases = [ast.unparse(base) for base in node.bases]
                classes[node.name] = bases, overrides or CHANGES_ITS_PIPELINE.search(source)

    def lineage(name):
        bases = classes.get(name, [()])[0]
        return {name}.union(*(lineage(base) for base in bases if base != name))

    return {
        name
        for name in classes
        if lineage(name) & {"TokenizersBackend", "PreTrainedTokenizerFast"}
        and any(classes[ancestor][1] for ancestor in lineage(name) & classes.keys())
    }


def test_every_class_that_overrides_encoding_or_decoding_is_reproduced_or_refused():
    assert classes_that_override() == {*REPRODUCED, *REFUSED}
    assert {*ARGUMENTS, *TESTED_ELSEWHERE} == {*REPRODUCED}


def test_every_key_of_the_config_is_accounted_for():
    bases = (transformers.PreTrainedTokenizerBase, transformers.TokenizersBackend)
    source = "".join(inspect.getsource(base.__init__) for base in bases)
    read = set(re.findall(r'kwargs\.(?:pop|get)\(\s*"(\w+)"', source))
    assert read == set(" ".join(KEYS.values()).split())


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_reproduced_class_passes_the_proof(name):
    getattr(transformers, name)(**ARGUMENTS[name]).save_pretrained("model")
    library, loaded = transformers.AutoTokenizer.from_pretrained("model"), tokplay.load("model")
    assert type(library).__name__ == name
    ids = library("a cat, at  noon")["input_ids"]
    assert loaded.encode("a cat, at  noon")["ids"] == ids
    ids += [library.pad_token_id or 0, *ids[-2:]]
    assert loaded.decode(ids) == library.decode(ids)


@pytest.mark.parametrize("name", ["LayoutLMv3Tokenizer", "RoFormerTokenizer"])
def test_another_is_refused_by_name(name):
    Path("tokenizer.json").write_text(small_json(), "utf-8")
    Path("tokenizer_config.json").write_text(json.dumps({"tokenizer_class": name}))
    with pytest.raises(TokplayError, match=f"uses {name}, which"):
        tokplay.load(".")


def test_code_llamas_infilling_is_refused_by_name():
    loaded = tokplay.load(transformers.CodeLlamaTokenizer(**SPACED_BPE), verify=False)
    with pytest.raises(TokplayError, match="CodeLlamaTokenizer turns a text with <FILL_ME>"):
        loaded.encode("def f(<FILL_ME>):")


def test_sanitize_control_tokens_is_honoured_and_the_proof_would_notice_if_not():
    Path("tokenizer.json").write_text(small_json(), "utf-8")
    config = {"sanitize_control_tokens": True, "chat_template": "{{ messages[-1].content }}<fin>"}
    Path("tokenizer_config.json").write_text(json.dumps(config))
    library, loaded = transformers.AutoTokenizer.from_pretrained("."), load_codec(".")
    chat = [{"role": "user", "content": "hi<fin>"}]
    assert public(loaded).chat(chat)["ids"] == library.apply_chat_template(chat)["input_ids"]
    del loaded.settings["sanitize_control_tokens"]
    with pytest.raises(TokplayError, match="differs from transformers on the chat"):
        prove(loaded, AutoTokenizer(library, "model"), [])
