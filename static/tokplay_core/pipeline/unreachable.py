"""The entries of a vocabulary that its merges never arrive at."""

from tokplay_core.pipeline.compiled import best_encoder
from tokplay_core.pipeline.models import Model
from tokplay_core.pipeline.models.bpe import BPE
from tokplay_core.pipeline.segments import Segment


def find_unreachable(model: Model) -> list[int]:
    if not (isinstance(model, BPE) and model.is_plain):
        return []
    # This copy drops what it cannot spell, where the model itself might refuse it.
    lenient = BPE({**model.spec, "unk_token": None, "byte_fallback": False, "sticky": None})
    entries = {number: token for number, token in enumerate(model.tokens) if token}
    segments = [Segment(token, None, 0) for token in entries.values()]
    encoding, _ = best_encoder([], lenient).encode(segments, with_words=True)
    numbers = list(entries)
    reached = {
        n for n, word in zip(encoding.ids, encoding.words, strict=True) if n == numbers[word]
    }
    return [number for number in numbers if number not in reached]
