"""Blanks what programs print around ids and could be mistaken for a list or for its name."""

import re

# A scalar in its wrapper, as NumPy and PyTorch print the items of a list.
_SCALAR = re.compile(r"\b(?:np\.u?int\d+|tensor|array)\((-?\d+)(?:, ?\w+=[^()]{1,80})?\)")
_NOISE = re.compile(
    r"""(?=[^\d\s,]) (?:
    # Shapes, sizes and other attributes of a tensor.
      \b(?i: shape | size | dims ) ["']? (?:\(\))? [ :=]*+ \(? [(\[] [\d, ]{0,30} [)\]]
    | \b(?: length | count ): \ \d++
    | \b(?: dtype | device | type | requires_grad | grad_fn ) [:=]\ ? [\w.:'"<>]++
    | \b(?: cuda | cpu | mps ):\d++
    | \( [\d, ]{1,40} \) (?=\ (?:[\[{]|tensor|array)) | (?<=\]\ ) \( [\d, ]{1,40} \)
    | (?<=[\w ]) \( [\w ]{1,40} \) (?=\ ?[:=])
    # The tensor's own type, and calls on it.
    | (?<![\w.]) [\w.]{0,40}? (?i: tensor | array | list ) (?=[(:]|\ \{)
    | \bnumpy= | \bdata:(?=\ \w+Array) | (?<=array\()'\w' | \bnp\.u?int\d++
    | \.(?: cpu | numpy | detach | squeeze )\(\)
    # Indexes: ids[0], ids[:, 2], int[], "In [7]:", R's "[1] ", and the keys of a typed array.
    | (?: (?<=\w) | (?<=['"]\]) ) \[ (?: -?\d*+ | [-\d, ]{0,20}:[-\d, :]{0,20} ) \]
    | \[\d++\]: | (?: ^ | (?<=[\d\]]\ ) | (?<=\]) ) \[\d++\] (?=\ ++\w) | "\d++":
    # The prefixes of a log's lines and of a debugger's, colours, and comments.
    | :\d\d:\d\d (?:[,.]\d++)? | \[rank\d++\]: | \b(?: DEBUG | INFO | WARNING | In | Out )\b
    | \b\w++\.py:\d++\] | ^\[\d++\](?=\ {4})
    | \(i?[Pp]db\) | \x1b\[[\d;]*+m | \\n | ```\w*+ | (?:\#|//)\ [^\[\]\n]{0,200}+$
    | [\ufeff\u200b]
    )""",
    re.MULTILINE | re.VERBOSE,
)
# A tuple, or an array of C or Java.
_OTHER_BRACKETS = re.compile(r"[({](?=\s*+-?\d++\s*+,)[-\d\s,]++[)}]")


def without_noise(text: str) -> str:
    """A text of the same length and lines, in which every list has square brackets."""
    text = _SCALAR.sub(lambda match: match[1].ljust(len(match[0])), text)
    text = _NOISE.sub(lambda match: " " * len(match[0]), text)
    return _OTHER_BRACKETS.sub(lambda match: f"[{match[0][1:-1]}]", text)
