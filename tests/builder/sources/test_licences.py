"""What a site carries beside a vocabulary."""

from pathlib import Path

import pytest

import tokplay
from tests.support.families import export_job
from tests.support.samples import small_json
from tests.support.sites import read_folder, read_manifest
from tokplay import TokplayError
from tokplay.sources.catalog import catalog
from tokplay.sources.licences import known_licences

LLAMA_3 = "META LLAMA 3 COMMUNITY LICENSE AGREEMENT\nMeta Llama 3 Version Release Date: April 18"


@pytest.fixture(autouse=True)
def model(project):
    Path("model").mkdir()
    Path("model/tokenizer.json").write_text(small_json(), "utf-8")


def terms(source="model", **keys):
    return export_job(source=source, **keys).export().terms


def test_a_site_has_the_folders_files_and_the_configs_and_what_they_ask_for(runtime):
    for name in ("model/license.txt", "model/NOTICE", "model/LICENSE.html", "terms.md"):
        Path(name).write_text(name)
    Path("model/LICENSE").write_text(LLAMA_3)
    table = '[[tokenizer]]\nsource = "model"\nlicence = "terms.md"'
    Path("tokplay.toml").write_text(f'tools = ["tokenize"]\n{table}')
    site = read_folder(tokplay.build())
    (entry,) = read_manifest(Path("site"))["tokenizers"]
    files = {licence["name"]: site[licence["path"]].decode() for licence in entry["licences"]}
    assert set(files) == {"LICENSE", "license.txt", "NOTICE", "NOTICE.txt", "terms.md"}
    assert len({licence["path"].lower() for licence in entry["licences"]}) == len(files)
    assert (files["LICENSE"], files["NOTICE"]) == (LLAMA_3, "model/NOTICE")
    assert files["NOTICE.txt"].startswith("Meta Llama 3 is licensed under the Meta Llama 3")
    assert entry["notices"] == ["Built with Meta Llama 3"]
    assert entry["licence"]["name"] == "Meta Llama 3 Community License"


def test_a_changed_licence_is_read_again():
    for text in ("first", "second"):
        Path("model/NOTICE").write_text(text)
        assert terms().files == {"NOTICE": text.encode()}


@pytest.mark.parametrize(
    ("declared", "shown", "notice"),
    [
        ("license: llama3.2", "Built with Llama", "Llama 3.2 is licensed"),
        ("license: gemma", "prohibited_use_policy", "subject to the Gemma Terms of Use"),
        ("license: other\nlicense_name: tongyi-qianwen", "", "Tongyi Qianwen is licensed"),
    ],
)
def test_the_licence_decides_and_not_the_repository(capsys, declared, shown, notice):
    Path("model/README.md").write_text(f"---\n{declared}\n---\n# A fine-tune")
    found = terms()
    assert shown in " ".join(found.notices)
    assert notice in found.files["NOTICE.txt"].decode()
    assert "comes with no licence file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("card", "name", "url"),
    [
        ({"license": "mit"}, "MIT License", "https://opensource.org/license/mit"),
        ({"license": ["cc-by-4.0"]}, "cc-by-4.0", "https://huggingface.co/org/model"),
        (
            {"license": "other", "license_name": "own", "license_link": "LICENSE"},
            "own",
            "https://huggingface.co/org/model/blob/main/LICENSE",
        ),
        (
            {"license": "odd", "license_link": "javascript:alert(1)"},
            "odd",
            "https://huggingface.co/org/model",
        ),
    ],
)
def test_a_model_cards_licence_is_named_and_linked(hub, card, name, url):
    hub.push("org/model", {"tokenizer.json": small_json()})
    hub.cards["org/model"] = card
    licence = terms("org/model").licence
    assert (licence.name, licence.url) == (name, url)


def test_every_catalog_entry_has_a_licence_to_link():
    for entry in catalog().values():
        if not entry.source.startswith("tiktoken:"):
            assert known_licences()[entry.licence].url
    assert "tiktoken" in export_job(source="gpt-4o").origin.terms({}).licence.url


def test_a_broken_model_card_is_a_warning(capsys):
    Path("model/README.md").write_text("---\nlicense: [\n---\n")
    assert terms().licence is None
    assert "README.md cannot be read" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["LICENSE", "chat_template.jinja"])
def test_a_link_out_of_the_folder_is_not_published(name):
    Path("private").write_text("secret")
    Path("model", name).symlink_to("../private")
    assert tokplay.load("model", verify=False).token_to_id("<fin>")
    with pytest.raises(TokplayError, match=f"{name} is a link to .*private, outside"):
        terms()


def test_a_link_within_the_folder_or_the_hubs_cache_is_followed(hub, tmp_path):
    Path("model/terms").write_text("Terms")
    Path("model/LICENSE").symlink_to("terms")
    assert terms().files == {"LICENSE": b"Terms"}

    commit = hub.push("org/model", {"tokenizer.json": small_json(), "LICENSE": "Terms"})
    terms("org/model")
    snapshot = tmp_path / "hub/hub/models--org--model/snapshots" / commit
    assert (snapshot / "LICENSE").is_symlink()
    assert terms(str(snapshot)).files == {"LICENSE": b"Terms"}
