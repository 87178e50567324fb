import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.support.figures import LEAN_CONFIG


@pytest.fixture
def save_words(tmp_path):
    """Write a tokenizer of one token a word, which is quick to export."""

    def save(path, pre_tokenizer=pre_tokenizers.WhitespaceSplit):
        tokenizer = Tokenizer(models.WordLevel({"?": 0, "one": 1, "two": 2}, unk_token="?"))
        tokenizer.pre_tokenizer = pre_tokenizer()
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        tokenizer.save(str(tmp_path / path))

    return save


@pytest.fixture
def project(tmp_path, save_words):
    save_words("words.json")
    (tmp_path / "tokplay.toml").write_text(LEAN_CONFIG)
    return tmp_path
