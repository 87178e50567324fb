"""What can be chosen for training. The command line reads this, so it imports nothing heavy."""

from dataclasses import dataclass

MODELS = ("bpe", "unigram", "wordpiece")
PRE_TOKENIZERS = ("metaspace", "byte-level", "whitespace", "bert")
NORMALIZERS = ("nfc", "nfkc", "nfd", "nfkd", "lowercase", "bert", "none")

UNKNOWN = "[UNK]"
SPECIAL_TOKENS = (UNKNOWN, "[PAD]", "[BOS]", "[EOS]", "[SEP]", "[MASK]")
BYTE_TOKENS = tuple(f"<0x{byte:02X}>" for byte in range(256))
WORD_START = "▁"


@dataclass(frozen=True)
class Recipe:
    vocab_size: int = 8000
    model: str = "bpe"
    pre_tokenizer: str = "metaspace"
    normalizer: str = "nfc"

    @property
    def is_byte_level(self) -> bool:
        return self.pre_tokenizer == "byte-level"

    @property
    def byte_tokens(self) -> tuple[str, ...]:
        """WordPiece has no byte fallback, and a byte-level alphabet needs none."""
        return () if self.model == "wordpiece" or self.is_byte_level else BYTE_TOKENS

    @property
    def marks_word_starts(self) -> bool:
        """Decoding needs a mark for the spaces that were cut out. WordPiece's ## can serve."""
        return self.pre_tokenizer == "metaspace" or bool(self.byte_tokens)
