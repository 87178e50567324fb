r"""The regex dialects of the reference libraries.

source ─ parse ─ tree ─┬─ matching              the plain way
                       ├─ program ─ kernel      the fast way
                       └─ analysis              proofs about where a text can be cut

These are refused by name, besides the constructs that docs/reference/limits.md lists:

- Absent groups, callouts, verbs such as (*FAIL), \G, \K, \X, \y, \b{...} and unknown escapes.
- A quantifier on an anchor, {,} and {3,2}, and ambiguous punctuation in a class, as in [--a].
- Properties other than general categories, scripts, POSIX classes, some 40 binary properties and,
  in Oniguruma, 12 blocks.
- Flags other than i, m and x, and in tiktoken s and U.
- In Oniguruma: raw bytes, and \pL without braces. A negated class inside another, if it has a range
  from U+0000 past ASCII, or if the outer one is negated too and lists nothing past ASCII. With case
  ignored: a class that holds a letter such as ß, and ss or ff split by a group or in a look-behind.
- In tiktoken: the shapes a+b?a+, (?:a+(?:ba*)?)+ and a?a|a?b, which its optimizer alters.
"""

from tokplay_core.regex.pattern import Pattern, class_pattern, compile_pattern, literal_pattern
from tokplay_core.regex.properties import word_characters

__all__ = ["Pattern", "class_pattern", "compile_pattern", "literal_pattern", "word_characters"]
