"""The formats besides tokenizer.json, converted in Pyodide, each against its own library."""

import base64
import json

import pytest
from mistral_common.tokens.tokenizers.tekken import Tekkenizer
from sentencepiece import SentencePieceProcessor
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer

from tests.support.samples import small_bpe
from tests.support.vocabularies import family_folder, small_tekken

TEXT = "Hello, hi wörld! 12345 ಕ"
ADD = """async ([files, text]) => {
  const bytes = (encoded) => Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  const id = await engine.addOwn(files.map(([name, data]) => new File([bytes(data)], name)));
  return liveIds(id, text);
}"""


def vocab_txt(_):
    file = family_folder("bert") / "vocab.txt"
    return [file], BertWordPieceTokenizer(str(file)).encode(TEXT).ids


def vocab_and_merges(folder):
    library = ByteLevelBPETokenizer(*small_bpe().model.save(str(folder)))
    return list(folder.iterdir()), library.encode(TEXT).ids


def sentencepiece(_):
    file = family_folder("sentencepiece") / "tokenizer.model"
    return [file], SentencePieceProcessor(str(file)).encode(TEXT)


def tekken(folder):
    file = folder / "tekken.json"
    file.write_text(json.dumps(small_tekken()))
    return [file], Tekkenizer.from_file(file).encode(TEXT, bos=True, eos=False)


@pytest.mark.parametrize("make", [vocab_txt, vocab_and_merges, sentencepiece, tekken])
def test_a_format_is_read_in_the_browser(running, tmp_path, make):
    paths, expected = make(tmp_path)
    files = [[path.name, base64.b64encode(path.read_bytes()).decode()] for path in paths]
    assert running.evaluate(ADD, [files, TEXT]) == expected
