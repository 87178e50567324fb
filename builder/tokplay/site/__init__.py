"""Turn exported tokenizers into a static site."""
