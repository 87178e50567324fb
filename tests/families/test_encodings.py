"""Every encoding that tiktoken lists."""

import pytest
import tiktoken

from tests.support.families import export_job
from tests.support.vocabularies import family_folder, ranks_file
from tokplay.sources import encodings

NAMES = tiktoken.list_encoding_names()


class Served:
    """What tiktoken's host would answer, from the tests' own copies."""

    def __init__(self, url, timeout):
        name = url.rpartition("/")[2]
        gpt2 = {"vocab.bpe": "merges.txt", "encoder.json": "vocab.json"}
        stem = name.removesuffix(".tiktoken")
        file = family_folder("gpt2") / gpt2[name] if name in gpt2 else ranks_file(stem)
        self.content = file.read_bytes()

    def raise_for_status(self):
        pass


@pytest.mark.parametrize(
    "name",
    [n if n == "p50k_edit" else pytest.param(n, marks=pytest.mark.exhaustive) for n in NAMES],
)
def test_an_encoding_is_downloaded_with_a_timeout_and_passes_its_proof(name, tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(encodings.requests, "get", Served)  # tiktoken's own call gives no timeout.
    monkeypatch.setattr(tiktoken.registry, "ENCODINGS", {})
    job = export_job(source=f"tiktoken:{name}")
    special = sorted(job.reference.encoding.special_tokens_set)
    assert job.run([" ".join(special)], verify=True).proof["cases"] > 50
