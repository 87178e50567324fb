"""The regex dialects of the reference libraries, run on Python's `re`.

source ─ parse ─ tree ─ rewrite ─ emit ─ re       (`analysis` proves facts about the tree)
"""

from tokplay_core.regex.pattern import Pattern, class_pattern, compile_pattern, literal_pattern
from tokplay_core.regex.properties import word_characters

__all__ = ["Pattern", "class_pattern", "compile_pattern", "literal_pattern", "word_characters"]
