"""What can be chosen for training. The command line reads this, so it imports nothing heavy."""

from dataclasses import dataclass

from tokplay_core.errors import TokplayError
from tokplay_core.limits import MAX_TOKEN_ID
from tokplay_core.spelling import not_one_of

MODELS = ("bpe", "unigram", "wordpiece")
PRE_TOKENIZERS = ("metaspace", "byte-level", "whitespace", "bert")
NORMALIZERS = ("nfc", "nfkc", "nfd", "nfkd", "lowercase", "bert", "none")

UNKNOWN = "[UNK]"
SPECIAL_TOKENS = (UNKNOWN, "[PAD]", "[BOS]", "[EOS]", "[SEP]", "[MASK]")
BYTE_TOKENS = tuple(f"<0x{byte:02X}>" for byte in range(256))
WORD_START = "▁"


def require_size(option: str, size: object) -> None:
    if not isinstance(size, int) or not 1 <= size <= MAX_TOKEN_ID:
        raise TokplayError(f"{option} must be a whole number from 1 to {MAX_TOKEN_ID:,}.")


@dataclass(frozen=True)
class Recipe:
    vocab_size: int = 8000
    model: str = "bpe"
    pre_tokenizer: str = "metaspace"
    normalizer: str = "nfc"

    def __post_init__(self) -> None:
        require_size("--vocab-size", self.vocab_size)
        for kind, choice, known in [
            ("model", self.model, MODELS),
            ("pre-tokenizer", self.pre_tokenizer, PRE_TOKENIZERS),
            ("normalizer", self.normalizer, NORMALIZERS),
        ]:
            if choice not in known:
                raise TokplayError(not_one_of(str(choice), kind, known))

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
