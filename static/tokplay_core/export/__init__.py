"""The export: one form for every tokenizer. The manual's "Export format" describes it."""
