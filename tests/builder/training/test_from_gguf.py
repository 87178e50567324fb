"""`extend` and `prune` on a GGUF. transformers loads the folder, and llama.cpp is the judge."""

from pathlib import Path

import pytest
from huggingface_hub import metadata_load

import tokplay
from tests.support.adapting import auto_tokenizer, corpus, embedding_map
from tests.support.commands import invoke
from tests.support.gguf import (
    CHATML,
    CONTROL,
    NORMAL,
    converted,
    llama_ids,
    published,
    small_chat_model,
    write_gguf,
)
from tests.support.marks import slow
from tests.support.vocabularies import udhr


def small(**changes):
    return write_gguf(Path("model.gguf"), small_chat_model(**changes))


OTHERS = ["llama-bpe", "gemma-4", "phi-3", "deepseek-coder", "falcon", "mpt"]


@pytest.mark.parametrize("name", ["llama-spm", *map(slow, OTHERS)])
def test_extend_keeps_llama_cpps_ids_for_other_scripts(name):
    path = published(name)
    report = tokplay.extend(path, corpus("kan"), "out", add=100)
    new, rows = auto_tokenizer("out"), embedding_map("out")
    other = "Grüße " + "".join(udhr(it)[:1500] for it in ("eng", "hin", "vie"))
    assert new.encode(other) == llama_ids(path, other)
    ids, old_ids = new.encode(udhr("kan")), llama_ids(path, udhr("kan"))
    assert [old for n in ids for old in rows[n]] == old_ids
    assert len(ids) < 0.8 * len(old_ids)
    assert len(new) == report["embedding_rows"]


@pytest.mark.parametrize("name", ["bert-bge", *map(slow, ["llama-spm", "nomic-bert-moe", *OTHERS])])
def test_prune_cuts_the_corpus_as_llama_cpp_does(name):
    path = published(name)
    report = tokplay.prune(path, corpus("eng"), "out")
    rows = embedding_map("out")
    ids = auto_tokenizer("out").encode(udhr("eng"))
    assert [rows[n][0] for n in ids] == llama_ids(path, udhr("eng"))
    assert len(rows) < report["vocab_size"]["before"] / 5
    smaller = tokplay.prune(path, "eng.txt", "out", vocab_size=len(rows) - 100)
    assert len(auto_tokenizer("out")) == smaller["embedding_rows"] == len(rows) - 100


def test_the_folder_has_the_templates_roles_length_and_licence():
    named = {"tokenizer.chat_templates": ["rag"], "tokenizer.chat_template.rag": "{{ documents }}"}
    path = small(add_bos_token=True, **named, **{"general.license": "mit"})
    before = path.read_bytes()
    result = invoke("extend", path, corpus("kan"), "--add", 20, "-o", "out")
    assert "The GGUF itself is not rewritten" in " ".join(result.stderr.split())
    assert "can give other ids" not in result.stderr
    new = auto_tokenizer("out")
    assert new.chat_template == {"default": CHATML, "rag": "{{ documents }}"}
    assert (new.bos_token_id, new.eos_token_id, new.model_max_length) == (259, 260, 4096)
    assert metadata_load("out/README.md") == {"license": "mit"}
    assert path.read_bytes() == before


def test_an_ordinary_token_that_llama_cpp_gives_a_role_stays_ordinary():
    path = small(bos_token_id=257)
    notes = tokplay.extend(path, corpus("kan"), "out", add=20)["notes"]
    assert "no bos token, since llama.cpp's, 'll', is ordinary" in " ".join(notes)
    assert auto_tokenizer("out").encode("hello") == llama_ids(path, "hello")


def test_a_start_token_that_only_llama_cpps_server_adds_is_reported():
    path = small(add_bos_token=True, bos_token_id=260)
    notes = tokplay.prune(path, corpus("eng"), "out")["notes"]
    assert "server puts <|im_end|> before a chat" in " ".join(notes)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("model", "<a>long<", "an added token overlaps a longer one, as in '</s>long<'"),
        ("Phi-3", "<a>\xa0a", "strips white space"),
    ],
)
def test_a_departure_is_reported_and_refused_if_the_corpus_has_it(name, text, said):
    added = ["<unk>", "<s>", "</s>", "<|endoftext|>", "<a>", ">long<"]
    tokens, types = [*small_chat_model()["tokens"][:259], *added], [NORMAL] * 259 + [CONTROL] * 6
    path = small(tokens=tokens, token_type=types, **{"general.name": name})
    assert said in " ".join(tokplay.extend(path, corpus("kan"), "out", add=20)["notes"])
    assert auto_tokenizer("out").encode(text) != llama_ids(path, text)

    Path("hit.txt").write_text(f"{udhr('kan')}\n{text}", "utf-8")
    for command, options in (tokplay.extend, {"add": 20}), (tokplay.prune, {}):
        with pytest.raises(tokplay.TokplayError, match=f"{said}.*Take such text out"):
            command(path, "hit.txt", "refused", **options)
    assert not Path("refused").exists()


@pytest.mark.exhaustive
def test_scores_that_tie_are_refused():
    with pytest.raises(tokplay.TokplayError, match=r"scores that tie.*converted from"):
        tokplay.extend(published("baichuan"), corpus("kan"), "out", add=20)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("family", "pre"), [("smollm2", "smollm"), ("gpt-oss", "gpt-4o")])
def test_marks_can_be_kept(family, pre):
    path = write_gguf(Path("model.gguf"), converted(family, pre))
    report = tokplay.extend(path, corpus("kan"), "out", add=200, keep_marks=True)
    assert report["held_out"]["pieces_per_word"] < 1.5
    assert auto_tokenizer("out").encode(udhr("hin")) == llama_ids(path, udhr("hin"))
    assert tokplay.diff(path, "out")["verdict"]["answer"] == "after-training"


def test_a_rerun_replaces_no_file_that_was_edited_since():
    arguments = "extend", small(), corpus("kan"), "-o", "out", "--add"
    assert invoke(*arguments, 10).exit_code == invoke(*arguments, 20).exit_code == 0
    config = Path("out/tokenizer_config.json")
    config.write_text(edited := config.read_text().replace("4096", "8192"))
    for refused in invoke(*arguments, 30), invoke("prune", *arguments[1:-1]):
        assert "tokenizer_config.json has changed since" in " ".join(refused.stderr.split())
    assert (config.read_text(), len(embedding_map("out"))) == (edited, 261 + 20)
    assert invoke(*arguments, 30, "--force").exit_code == 0
    assert (auto_tokenizer("out").model_max_length, len(embedding_map("out"))) == (4096, 261 + 30)
