"""Train a tokenizer on the user's text, with the tokenizers library's trainers."""
