"""Blanks what programs print around ids and could be mistaken for a list or for its name."""

import re

# A scalar in its wrapper, as NumPy and PyTorch print the items of a list.
_SCALAR = re.compile(r"\b(?:np\.u?int\d+|tensor|array)\((-?\d+)(?:, ?\w+=[^()]{1,80})?\)")
_NOISE = re.compile(
    r"""(?=[^\d\s,]) (?:
    # Shapes, sizes and other attributes of a tensor.
      \b(?i: shape | size | dims ) ["']? (?:\(\))? [ :=]*+ \(? [(\[] [\d, ]{0,30} [)\]]
    | \b(?: length | count ): \ \d++ | \b(?: cuda | cpu | mps ):\d++
    | \b(?: dtype | device | type | requires_grad | grad_fn ) [:=]\ ? [\w.:'"<>]++
    | \( [\d, ]{1,40} \) (?=\ (?:[\[{]|tensor|array)) | (?<=\]\ ) \( [\d, ]{1,40} \)
    | (?<=[\w ]) \( [\w ]{1,40} \) (?=\ ?[:=])
    # The tensor's own type, and calls on it.
    | (?<![\w.]) [\w.]{0,40}? (?i: tensor | array | list ) (?=[(:]|\ \{)
    | \bnumpy= | \bdata:(?=\ \w+Array) | (?<=array\()'\w' | \bnp\.u?int\d++
    | \.(?: cpu | numpy | detach | squeeze )\(\)
    # Indexes: ids[0], ids[:, 2], int[], "In [7]:", R's "[1] ", and the keys of a typed array.
    | (?: (?<=\w) | (?<=['"]\]) ) \[ (?: -?\d*+ | [-\d, ]{0,20}:[-\d, :]{0,20} ) \]
    | \[[\d,]++\][:<] | (?: ^ | (?<=[\d\]]\ ) | (?<=\]) ) \[\d++\] (?=\ ++\w) | "\d++":
    # Times, levels, prompts, colours and comments.
    | :\d\d:\d\d (?:[,.]\d++)? | \b(?: DEBUG | INFO | WARNING | In | Out | i?[Pp]db )\b
    | \x1b\[[\d;]*+m | \\n | ```\w*+ | (?:\#|//)\ [^\[\]\n]{0,200}+$ | [\ufeff\u200b]
    )""",
    re.MULTILINE | re.VERBOSE,
)
# A tuple, or an array of C or Java.
_OTHER_BRACKETS = re.compile(r"[({](?=\s*+-?\d++\s*+,)[-\d\s,]++[)}]")
# With 0 for each digit: a line of more than ids, up to a list that it leaves open; and the next.
_WRAPPED = re.compile(
    r"(?m)^(?!(?!\[0+\] )[-0 ,\[\]]*+$)(.*\[)(?:[-0 ,.]|\[[-0 ,.]*+\])*+\n(?=(.{0,300}))"
)
_MORE_IDS = re.compile(r"(?<!\[)(?: *\[| +-?0|(?<=[^0,]{2})-?0)")
_MOST_PREFIXES = 10


def without_noise(text: str) -> str:
    """A text of the same length and lines, in which every list has square brackets."""
    text = _SCALAR.sub(lambda match: match[1].ljust(len(match[0])), text)
    for noise in (*_prefixes(text), _NOISE):
        text = noise.sub(lambda match: " " * len(match[0]), text)
    return _OTHER_BRACKETS.sub(lambda match: f"[{match[0][1:-1]}]", text)


def _prefixes(text: str) -> list[re.Pattern[str]]:
    """What a launcher puts before each line: the lines of a wrapped list share it, digits apart."""
    found = set()
    for line, following in _WRAPPED.findall(re.sub(r"\d", "0", text)):
        prefix = line[: [*map(str.__eq__, line, following), False].index(False)]
        if prefix.strip() and _MORE_IDS.match(following, len(prefix)):
            found.add(re.sub("0+", r"\\d++", re.escape(prefix.rstrip())))
    return [re.compile(f"(?m)^{prefix}") for prefix in sorted(found)[::-1][:_MOST_PREFIXES]]
