"""Ids as people have them, in printed tensors, JSON and logs, and the text that they spell."""
