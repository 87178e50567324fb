"""Ids back to text: the vocabulary, the decoders, and what transformers does around them."""
