"""vocab.txt, and vocab.json with merges.txt, equal the classes that `tokenizers` has for them."""

import tempfile
from pathlib import Path

import tokenizers

from tokplay.references.tokenizer_json import TokenizerJson
from tokplay_core.export.schema import Export
from tokplay_core.formats.companions import read_object
from tokplay_core.formats.vocab_files import (
    byte_level_export,
    is_cased,
    merge_lines,
    wordpiece_export,
)


class VocabTxt(TokenizerJson):
    def export(self) -> Export:
        return wordpiece_export(self._text, self._name)

    def _load(self) -> tokenizers.Tokenizer:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "vocab.txt")
            file.write_bytes(self._text.encode())
            vocabulary = tokenizers.models.WordPiece.read_file(str(file))
        bert = tokenizers.BertWordPieceTokenizer(vocabulary, lowercase=not is_cased(vocabulary))
        return tokenizers.Tokenizer.from_str(bert.to_str())


class VocabAndMerges(TokenizerJson):
    def __init__(self, vocabulary: bytes, merges: str, name: str) -> None:
        super().__init__(merges, name)
        self._vocabulary = read_object(vocabulary, name)

    def export(self) -> Export:
        return byte_level_export(self._vocabulary, self._text, self._name)

    def _load(self) -> tokenizers.Tokenizer:
        lines = (line for line in merge_lines(self._text) if not line.startswith("#version"))
        merges = [(left, right) for left, _, right in (line.partition(" ") for line in lines)]
        byte_level = tokenizers.ByteLevelBPETokenizer(self._vocabulary, merges)
        return tokenizers.Tokenizer.from_str(byte_level.to_str())
