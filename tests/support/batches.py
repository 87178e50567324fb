"""Checks of batches and chunks against a reference, for any tokenizer."""

from itertools import pairwise


def assert_chunks(tokenizer, count, text, max_tokens, overlap):
    """`count` is the reference's, with special tokens."""
    chunks = tokenizer.chunks(text, max_tokens, overlap=overlap)
    for chunk in chunks:
        assert chunk["text"] == text[chunk["start"] : chunk["end"]] != ""
        assert chunk["tokens"] == count(chunk["text"]) <= max_tokens
    for before, after in pairwise(chunks):
        assert before["start"] < after["start"] <= before["end"] < after["end"]
        assert count(text[after["start"] : before["end"]]) - count("") <= overlap
    if text:
        assert (chunks[0]["start"], chunks[-1]["end"]) == (0, len(text))
    if not overlap:
        assert "".join(chunk["text"] for chunk in chunks) == text
