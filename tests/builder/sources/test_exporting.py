"""The export cache."""

from pathlib import Path

import pytest

from tests.support.codecs import public
from tests.support.samples import small_bpe, small_json
from tokplay import TokplayError
from tokplay.config import load_config
from tokplay.exporting import export_source
from tokplay.sources import resolve_sources
from tokplay.support.cache import cache_dir


@pytest.fixture(autouse=True)
def model(project):
    Path("model").mkdir()
    Path("model/tokenizer.json").write_text(small_json(), "utf-8")


def export(source="model/tokenizer.json", keys="", **options):
    Path("tokplay.toml").write_text(f'[[tokenizer]]\nsource = "{source}"\n{keys}')
    return export_source(resolve_sources([], load_config())[0], **options)


def test_an_export_is_reused_until_its_file_or_options_change():
    first, again = export(), export()
    assert (first.reused, again.reused) == (False, True)
    assert (again.data, again.info, again.proof) == (first.data, first.info, first.proof)
    assert export(keys='name = "Renamed"').reused
    assert not export(keys='roles = { eos = "<fin>" }').reused

    changed = small_bpe([("h", "o")])
    changed.save("model/tokenizer.json")
    assert public(export().tokenizer()).encode("ho")["ids"] == changed.encode("ho").ids


def test_a_proof_covers_the_examples_and_is_never_assumed():
    assert export(verify=False).proof is None
    built_in = export().proof["cases"]
    assert export(texts=["one more", "and another"]).proof["cases"] == built_in + 2
    assert export(verify=False).proof is None


def test_replay_cases_are_the_references_answers():
    cases = export().proof["replay"]
    assert len(cases) >= 3
    for case in cases:
        expected = small_bpe().encode(case["text"])
        assert (case["ids"], case["offsets"]) == (expected.ids, list(map(list, expected.offsets)))
        assert case["decoded"] == small_bpe().decode(expected.ids, skip_special_tokens=False)


def test_a_damaged_cache_is_made_again():
    first = export()
    for entry in cache_dir().glob("*/*"):
        entry.write_bytes(entry.read_bytes()[:-9])
    again = export()
    assert (again.reused, again.data, again.proof) == (False, first.data, first.proof)


@pytest.mark.parametrize("source", ["model", "model/tokenizer.json"])
def test_an_export_is_the_same_wherever_its_files_lie(source, project, tmp_path, monkeypatch):
    first = export(source)
    monkeypatch.chdir(project.rename(tmp_path / "elsewhere"))
    monkeypatch.setenv("TOKPLAY_CACHE_DIR", str(tmp_path / "another cache"))
    assert export(source).data == first.data
    assert str(tmp_path).encode() not in first.data


def test_an_error_says_which_tokenizer_it_is_about():
    with pytest.raises(TokplayError, match=r"^second: roles\.pad"):
        export(keys='id = "second"\nroles = { pad = "absent" }')
