"""The core's readers of vocab files, SentencePiece and Tekken, each against its own library."""

import io
import json
from random import Random

import pytest
import sentencepiece
from mistral_common.tokens.tokenizers.base import SpecialTokenPolicy
from mistral_common.tokens.tokenizers.tekken import Tekkenizer
from sentencepiece import sentencepiece_model_pb2
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer

from tests.support.codecs import public
from tests.support.families import export_job
from tests.support.samples import SAVED_AS, small_bpe
from tests.support.vocabularies import family_folder, small_tekken, tekken_file, udhr
from tokplay.verification.cases import hard_texts
from tokplay.verification.compare import check_texts
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import read_dropped

TEXTS = hard_texts(["[SEP]", "[INST]", "<s>", "<fin>"])


def dropped(*paths):
    return Codec(read_dropped({path.name: path.read_bytes() for path in paths}))


def trained_model(**options):
    trained = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(udhr("eng").splitlines()),
        model_writer=trained,
        vocab_size=400,
        minloglevel=2,
        num_threads=1,
        **options,
    )
    return trained.getvalue()


def assert_same(core, library):
    for text in TEXTS:
        expected = library.encode(text)
        found = public(core).encode(text)
        assert (found["ids"], found["offsets"]) == (expected.ids, expected.offsets)
        assert core.decode(expected.ids, skip_special_tokens=True) == library.decode(expected.ids)


@pytest.mark.parametrize(("extra", "lowercase"), [("\x1c", True), ("The", False)])
def test_a_vocab_txt_is_berts_and_keeps_case_if_it_has_capitals(tmp_path, extra, lowercase):
    lines = (family_folder("bert") / "vocab.txt").read_text("utf-8").split("\n")[:4000]
    file = tmp_path / "vocab.txt"
    file.write_bytes("\r\n".join([*lines, "\u2028", "the ", extra, ""]).encode())
    core = dropped(file)
    library = BertWordPieceTokenizer(str(file), lowercase=lowercase)
    assert_same(core, library)
    assert core.token_to_id(extra) == library.token_to_id(extra)
    assert ("is lower-cased" in public(core).info()["notes"][0]) == lowercase


@pytest.mark.parametrize(
    "save",
    [SAVED_AS["UTF-16"], SAVED_AS["blank lines"], lambda text: text.replace("\n", " \r").encode()],
)
def test_a_vocab_json_with_its_merges_is_byte_level(tmp_path, save):
    library = ByteLevelBPETokenizer(*small_bpe().model.save(str(tmp_path)))
    for file in tmp_path.iterdir():
        file.write_bytes(save(file.read_text("utf-8")))
    core = dropped(*tmp_path.iterdir())
    assert_same(core, library)
    assert "assumed" in public(core).info()["notes"][0]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model_type": "bpe", "byte_fallback": True, "user_defined_symbols": ["<fin>", "th."]},
        {"control_symbols": ["[SEP]"], "bos_id": -1, "pad_id": 1, "user_defined_symbols": ["e"]},
        {"model_type": "bpe", "add_dummy_prefix": False, "remove_extra_whitespaces": False},
        {"normalization_rule_name": "identity", "byte_fallback": True, "unk_piece": "[?]"},
    ],
)
def test_a_sentencepiece_model_is_read_as_transformers_reads_it(tmp_path, options):
    model = sentencepiece_model_pb2.ModelProto.FromString(trained_model(**options))
    model.pieces[0].ClearField("score")
    file = tmp_path / "own.model"
    file.write_bytes(model.SerializeToString())
    core, reference = dropped(file), export_job(source=str(file)).reference
    assert check_texts(core, reference, TEXTS) == len(TEXTS)
    assert core.settings["roles"] == reference.export()["settings"]["roles"]


@pytest.mark.parametrize(
    "version", ["v3", "v13", pytest.param("whole", marks=pytest.mark.exhaustive)]
)
def test_tekken_equals_mistrals_own_library(tmp_path, version):
    file = tekken_file() if version == "whole" else tmp_path / "tekken.json"
    if version != "whole":
        file.write_text(json.dumps(small_tekken(version)))
    core, library = dropped(file), Tekkenizer.from_file(file)
    assert public(core).info()["vocabSize"] == library.n_words
    assert core.pad_token()[0] == library.pad_id
    for text in TEXTS:
        assert public(core).encode(text)["ids"] == library.encode(text, bos=True, eos=False)
    ids = list(range(1500))
    assert core.decode(ids) == library.decode(ids, SpecialTokenPolicy.KEEP)
    assert core.decode(ids, skip_special_tokens=True) == library.decode(ids)


def test_a_damaged_sentencepiece_model_works_or_gives_our_own_error():
    whole = trained_model(model_type="bpe", normalization_rule_name="identity")
    random, refused = Random(0), 0
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(3):
            data[random.randrange(len(data))] = random.randrange(256)
        try:
            public(Codec(read_dropped({"a.model": bytes(data)}))).encode("Everyone é")
        except TokplayError:
            refused += 1
    assert 10 < refused < 60


def test_sentencepiece_scores_are_rounded_as_transformers_rounds_them():
    file = family_folder("t5") / "spiece.model"
    expected = export_job(source=str(file)).reference.export()["model"]["scores"]
    assert list(dropped(file).export["model"]["scores"]) == expected
