"""The untrained tokenizer for a recipe."""

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from tokplay.training.recipe import UNKNOWN, WORD_START, Recipe


def blank_tokenizer(recipe: Recipe) -> Tokenizer:
    tokenizer = Tokenizer(_model(recipe))
    tokenizer.normalizer = _normalizer(recipe)
    tokenizer.pre_tokenizer = _pre_tokenizer(recipe)
    tokenizer.decoder = _decoder(recipe)
    return tokenizer


def _model(recipe: Recipe) -> models.Model:
    return {
        "bpe": models.BPE(unk_token=UNKNOWN),
        "unigram": models.Unigram(),
        "wordpiece": models.WordPiece(unk_token=UNKNOWN),
    }[recipe.model]


def _normalizer(recipe: Recipe) -> normalizers.Normalizer | None:
    return {
        "nfc": normalizers.NFC(),
        "nfkc": normalizers.NFKC(),
        "nfd": normalizers.NFD(),
        "nfkd": normalizers.NFKD(),
        "lowercase": normalizers.Sequence([normalizers.NFC(), normalizers.Lowercase()]),
        "bert": normalizers.BertNormalizer(),
        "none": None,
    }[recipe.normalizer]


def _pre_tokenizer(recipe: Recipe) -> pre_tokenizers.PreTokenizer:
    if recipe.is_byte_level:
        return pre_tokenizers.ByteLevel(add_prefix_space=False)
    if recipe.pre_tokenizer == "metaspace":
        # "first" adds no space after a special token, so such text decodes as it was typed.
        return pre_tokenizers.Metaspace(WORD_START, prepend_scheme="first")
    words = {
        "whitespace": pre_tokenizers.Whitespace(),
        "bert": pre_tokenizers.BertPreTokenizer(),
    }[recipe.pre_tokenizer]
    if recipe.marks_word_starts:
        return pre_tokenizers.Sequence([words, pre_tokenizers.Metaspace(WORD_START)])
    return words


def _decoder(recipe: Recipe) -> decoders.Decoder:
    steps: list[decoders.Decoder] = []
    if recipe.model == "wordpiece":
        if not recipe.is_byte_level and not recipe.marks_word_starts:
            return decoders.WordPiece()
        # The pieces spell their own spaces, so those that WordPiece puts between words must go.
        steps += [decoders.WordPiece(cleanup=False), decoders.Replace(" ", "")]
    if recipe.byte_tokens:
        steps.append(decoders.ByteFallback())
    steps.append(decoders.ByteLevel() if recipe.is_byte_level else decoders.Metaspace(WORD_START))
    return decoders.Sequence(steps)
