"""A tokenizer's health, and the differences between two versions of one."""
