"""Finding the tokenizers among a visitor's files."""

import io

import pytest

from tests.support.gguf import gguf_bytes, small_chat_model
from tests.support.samples import small_json
from tokplay_core.errors import TokplayError
from tokplay_core.page.own import tokenizers
from tokplay_core.work import finish

GGUF = gguf_bytes(small_chat_model())
CONTENTS = {
    "tokenizer.json": small_json().encode(),
    "config.json": b'{"model_type": "qwen2"}',
    "chat_template.jinja": b"{{ 1 }}",
    "README.md": b"# Mine",
    "a.gguf": GGUF + bytes(99),
    "b.gguf": GGUF,
}


def found_in(*paths):
    """Each tokenizer's name, and the paths of its files. Reading any weights fails."""
    files = []
    for path in paths:
        name = path.rpartition("/")[2]
        file = io.BytesIO(CONTENTS.get(name, b""))
        file.name = path
        if name.endswith((".safetensors", ".pt")):
            file.close()
        files.append(file)
    found = finish(tokenizers(files))
    assert {part["size"] for it in found for part in it["parts"]} <= {None, len(GGUF)}
    return [(it["name"], [paths[part["index"]] for part in it["parts"]]) for it in found]


def test_of_a_folder_the_top_comes_first_and_then_its_only_subfolder():
    inner = ["m/last/tokenizer.json", "m/last/optimizer.pt", "m/.cache/tokenizer.json"]
    assert found_in("m/README.md", *inner) == [("m/last", inner[:1])]
    top = ["m/config.json", "m/tokenizer.json", "m/a.gguf", "m/model.safetensors"]
    assert found_in(*inner, *top) == [("m", top[:2])]
    assert found_in("m/config.json", "m/a.gguf") == [("m", ["m/a.gguf"])]


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        (["m/1/tokenizer.json", "m/2/tokenizer.json"], "2 tokenizers, such as m/1 and m/2"),
        (["m/a.gguf", "m/b.gguf"], "2 tokenizers, such as a.gguf and b.gguf"),
        (["m/model.safetensors"], "holds no tokenizer"),
        (["model.safetensors", "README.md"], "a model's weights"),
    ],
)
def test_nothing_is_guessed(paths, message):
    with pytest.raises(TokplayError, match=message):
        found_in(*paths)


def test_a_gguf_beside_its_original_is_a_second_tokenizer():
    original = ["tokenizer.json", "chat_template.jinja"]
    found = found_in(*original, "model.safetensors", "README.md", "a.gguf")
    assert found == [(None, original), (None, ["a.gguf"])]
