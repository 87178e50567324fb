"""The export: one form for every tokenizer. `schema.py` and `packing.py` describe it."""
