"""Readers for tokenizer files. Each makes an export."""
