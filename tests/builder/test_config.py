import re
from pathlib import Path

import pytest

from tests.support.samples import SAVED_AS
from tokplay import TokplayError
from tokplay.config import TOOLS, load_config

EVERY_KEY = """
title = "ಕನ್ನಡ & co"
default = "mine"
tools = ["tokenize", "chat"]
accent = "Teal"
hub = "https://hub.example.org/"
extra_css = "theme/extra.css"
templates = 'theme\\blocks'

[[tokenizer]]
id = "mine"
source = "vocab/my.tiktoken"
name = "Mine"
optional = true
trust_remote_code = false
licence = ["theme/extra.css"]
roles = { pad = "<end>" }
pattern = '\\w+|\\W'
special_tokens = { "<end>" = 300 }

[[tokenizer]]
source = "Qwen/Qwen-VL"
revision = "main"
preset = "qwen-vl"
tags = { "<img>" = "<image>" }

[[example]]
title = "Greeting"
text = "Hello,\\nworld"
"""


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "mön projet"
    (folder / "theme" / "blocks").mkdir(parents=True)
    (folder / "theme" / "extra.css").touch()
    return folder / "Site.TOML"


def read(path, text):
    path.write_text(text, "utf-8")
    return load_config(path)


def test_every_key_is_read_and_paths_are_relative_to_the_file(path):
    config = read(path, EVERY_KEY)
    assert (config.path, config.title, config.default) == (path, "ಕನ್ನಡ & co", "mine")
    assert (config.accent, config.hub) == ("#008080", "https://hub.example.org")
    assert config.tools == ["tokenize", "chat"]
    assert config.extra_css == config.tokenizer[0].licence == [path.parent / "theme/extra.css"]
    assert config.templates == path.parent / "theme/blocks"
    assert config.tokenizer[0].pattern == r"\w+|\W"
    assert config.example[0].text == "Hello,\nworld"


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_config_is_read_however_it_was_saved(path, form):
    clean = read(path, EVERY_KEY)
    path.write_bytes(SAVED_AS[form](EVERY_KEY))
    assert load_config(path) == clean


def test_tokplay_toml_is_used_if_it_is_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (load_config().path, load_config().tools) == (None, list(TOOLS))
    Path("tokplay.toml").write_text("hub = false\naccent = '#0aF'")
    assert (load_config().hub, load_config().accent) == (False, "#00aaff")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "x"', '"titel" is not a known key. Did you mean "title"?'),
        ('[[tokenizers]]\nsource = "x"', 'Did you mean "tokenizer"?'),
        ('[[tokenizer]]\nsource = "x"\nlicense = "x"', 'number 1: "license" is not a known key'),
        ('[[tokenizer]]\nsource = "x"\naccent = "red"', '"accent" belongs at the top'),
        ('[tokenizer]\nsource = "x"', "[[tokenizer]], in double brackets"),
        ('[[tokenizer]]\nid = "x"', "source: This key is needed"),
        ('[[tokenizer]]\nsource = "x"\nid = "../up"', '"../up" cannot be an id'),
        ('[[tokenizer]]\nsource = "x"\npreset = "qwenvl"', 'Did you mean "qwen-vl"?'),
        ('[[tokenizer]]\nsource = "x"\nroles = { pad_token = "a" }', "not a known role"),
        ('[[tokenizer]]\nsource = "x"\ntrust_remote_code = "no"', "true or false"),
        ('[[tokenizer]]\nsource = "x"\nspecial_tokens = { a = -1 }', "special_tokens.a"),
        ('[[tokenizer]]\nsource = "x"\nlicence = "MIT"', "There is no file"),
        ('[[tokenizer]]\nsource = "x"\npattern = "\\p{L}+"', "'single quotes'"),
        ('[[example]]\ntitle = "x"\ntext = 12', "[[example]] number 1: text: Expected text"),
        ('tools = ["tokenise"]', 'Did you mean "tokenize"?'),
        ('tools = ["chat", "chat"]', "twice"),
        ("tools = []", "cannot be empty"),
        ('accent = "red; } body { display: none"', "is not a colour"),
        ('hub = "https://a.example; script-src *"', "Expected a URL"),
        ('templates = "absent"', "There is no folder"),
        ("title = “x”", "straight quotes"),
        ('title =\xa0"x"', "line 1, column 8"),
        ('[[tokenizer]]\nsource = "x"\nsubfolder = "../up"', "a folder inside the source"),
        ("hub = False", "lower case"),
        ('title = "a"\ntitle = "b"\n', "line 2"),
        pytest.param("title = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_mistake_is_named(path, text, message):
    with pytest.raises(TokplayError, match=f"Site.TOML.*{re.escape(message)}"):
        read(path, text)


def test_a_named_config_must_exist(path):
    with pytest.raises(TokplayError, match=r"Site\.TOML: No such file"):
        load_config(path)
