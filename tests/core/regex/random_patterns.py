"""Seeded patterns and texts over a few characters, so that they often match."""

CHARACTERS = "aaabbsStfAB  \n\n\r1²-.'_éßſKİﬆ中ಕ್\u200d\x1c😀𝐀𐐀𐐨𠀀"


def _words(characters, listing):
    return (*characters, *listing.split())


_ATOMS = _words(
    "aaabbsStfAk 1'éß中😀𐐀.",
    r"\n \r \. \- \s \S \w \W \d \D \h \H \x61 \x{1F600} \u00e9 \R \N \O "
    r"\p{L} \P{L} \p{Lu} \p{^Ll} \p{Han} \p{N} \p{M} \p{Deseret} \p{Word}",
)
_ANCHORS = _words("^$", r"\A \z \Z \b \B")
_MEMBERS = _words(
    "absAk 1é中😀-^.",
    r"a-c A-Z 𐐀-𐐨 \n \] \- \& \s \S \w \W \d \p{L} \P{Lu} \p{Ll} \p{Word} "
    "[:alpha:] [:^upper:] [:punct:] [:space:]",
)
_QUANTIFIERS = _words("?*+?*+", "?? *? +? ?+ *+ ++ {2} {1} {0} {2}? {1,2} {,2} {2,} {1,2}? {1,2}+")
_OPENERS = _words(
    "(", "(?: (?: (?: (?> (?= (?! (?<= (?<! (?i: (?i: (?-i: (?m: (?s: (?x: (?U: (?<n>"
)
_FLAGS = ("(?i)", "(?m)", "(?x)", "(?-i)", "(?#c)")
_FRAGMENTS = _words(
    "()[]{}|?*+^$.\\-&~:,<>=!#'012 \nabsxiupP",
    r"(? (?i) (?x) [^ [: :] && -- \p{ \x{ \u {1,2} {1} L} Lu alpha [a ] \b",
)


def random_text(rng, longest=12):
    characters = rng.sample(CHARACTERS, rng.choice((2, 4, 12))) + list("ab")
    return "".join(rng.choices(characters, k=rng.randint(1, longest)))


def random_class(rng, depth=1):
    def members():
        return "".join(
            random_class(rng, depth - 1) if depth and rng.random() < 0.2 else rng.choice(_MEMBERS)
            for _ in range(rng.randint(1, 3))
        )

    operation = rng.choice(("&&", "&&", "--", "~~")) + members() if rng.random() < 0.2 else ""
    return f"[{rng.choice(('', '', '^'))}{members()}{operation}]"


def random_pattern(rng, depth=2):
    def piece():
        roll = rng.random()
        if roll < 0.1:
            return rng.choice(_ANCHORS if roll < 0.07 else _FLAGS)
        if roll < 0.3 and depth:
            atom = f"{rng.choice(_OPENERS)}{random_pattern(rng, depth - 1)})"
        else:
            atom = random_class(rng) if roll > 0.85 else rng.choice(_ATOMS[: rng.choice((8, 99))])
        return atom + (rng.choice(_QUANTIFIERS) if rng.random() < 0.35 else "")

    branches = range(rng.choice((1, 1, 2, 3)))
    return "|".join("".join(piece() for _ in range(rng.randint(1, 3))) for _ in branches)


def garbage(rng):
    return "".join(rng.choices(_FRAGMENTS, k=rng.randint(1, 8)))
