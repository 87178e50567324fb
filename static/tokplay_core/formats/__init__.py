"""Readers for tokenizer files, and the export that they all become."""
