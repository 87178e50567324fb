"""Build a static tokenizer playground."""
