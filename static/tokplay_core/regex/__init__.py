"""The regex dialects of the reference libraries.

source ─ parse ─ tree ─┬─ matching              the plain way
                       ├─ program ─ kernel      the fast way
                       └─ analysis              proofs about where a text can be cut
"""

from tokplay_core.regex.pattern import Pattern, class_pattern, compile_pattern, literal_pattern
from tokplay_core.regex.properties import word_characters

__all__ = ["Pattern", "class_pattern", "compile_pattern", "literal_pattern", "word_characters"]
