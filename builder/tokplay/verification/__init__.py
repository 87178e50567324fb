"""Prove that the core gives what a tokenizer's reference library gives."""
