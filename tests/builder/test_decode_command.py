import json

import pytest

from tests.support.commands import invoke
from tests.support.programs import ROOT
from tests.support.samples import SAVED_AS, small_bpe

LIBRARY = small_bpe()
HI, LO = LIBRARY.encode("hi").ids, LIBRARY.encode(" lo\x1b[0m ಕ").ids


@pytest.fixture
def decode(tmp_path):
    LIBRARY.save(str(tmp_path / "tokenizer.json"))
    return lambda *arguments, **options: invoke(
        "decode", tmp_path / "tokenizer.json", *arguments, **options
    )


def test_arguments_with_a_label_and_a_special_token(decode):
    ids = [*LO, LIBRARY.token_to_id("<fin>")]
    assert decode(*ids).stdout == LIBRARY.decode(ids, skip_special_tokens=False) + "\n"
    assert decode(*ids, "--skip-special-tokens").stdout == LIBRARY.decode(ids) + "\n"
    assert decode(-100, -100, *HI).stdout == "[-100 × 2]hi\n"


@pytest.mark.parametrize("saved", SAVED_AS)
def test_a_file_of_rows(decode, tmp_path, saved):
    (tmp_path / "ids.txt").write_bytes(SAVED_AS[saved](f"{HI}\n{LO}\n"))
    done = decode("--file", tmp_path / "ids.txt", "--json")
    assert json.loads(done.stdout) == LIBRARY.decode_batch([HI, LO])


def test_a_log_names_its_other_lists(decode):
    log = f"[rank0]: Labels: {LO}\n[rank0]: input_ids: tensor([{HI}])\nloss 2.29"
    done = decode(input=log)
    assert done.stdout == "hi\n"
    assert 'use --name with "labels"' in done.stderr
    assert decode("--name", "Labels", input=log).stdout == LIBRARY.decode(LO) + "\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["1", "99999"], 1, "no token with the id 99999 (row 1, place 2)"),
        (["[1, ..., 2]"], 1, "not printed"),
        (["ids: [1]", "--name", "labels"], 1, 'no list named "labels". It has "ids"'),
        ([], 1, "The input is empty"),
        (["[1]", "--jsn"], 2, "--jsn"),
        (["1", "--file", ROOT / "README.md"], 2, "not both"),
    ],
)
def test_what_is_refused(decode, arguments, status, message):
    done = decode(*arguments)
    assert (done.exit_code, done.stdout) == (status, "")
    assert message in done.stderr


def test_a_file_name_given_as_the_ids_points_to_the_option(decode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("train.log", str(HI[0])):
        (tmp_path / name).write_text("[1]")
    assert "use --file" in decode("train.log").stderr
    assert decode(*HI).stdout == "hi\n"
    assert decode(str(HI * 2000)).stdout == "hi" * 2000 + "\n"
