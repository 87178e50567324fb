"""Training a BPE, from nothing or from a tokenizer, and pruning a vocabulary.

texts ─ corpus ─ words ─ trainer ─ growth      the Train tab and `tokplay extend`
               └ pruning                       `tokplay prune`
"""
