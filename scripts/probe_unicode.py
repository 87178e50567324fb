"""Writes tokplay_core's Unicode tables by asking the tokenizers library about every character.

The library's components use five different Unicode versions, and none need be the host's.
Run `python -m scripts.probe_unicode` after upgrading it.
"""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import tokenizers
from tokenizers import normalizers, pre_tokenizers

from scripts.probe_unicode_graphemes import probe_graphemes
from scripts.probe_unicode_scripts import probe_scripts
from tokplay_core.unicode.charset import CODE_POINT_COUNT, CharSet

FOLDER = Path(__file__).parent.parent / "static" / "tokplay_core" / "unicode"
LOWEST_CLASS_MARK, HIGHEST_CLASS_MARK = "\u0334", "\u0345"


def all_characters() -> list[str]:
    return [chr(point) for point in range(CODE_POINT_COUNT) if not 0xD800 <= point < 0xE000]


def probe_tables(characters: Sequence[str]) -> dict[str, list[str]]:
    def bert(*, clean: bool = False, chinese: bool = False, accents: bool = False) -> list[str]:
        return _outputs(normalizers.BertNormalizer(clean, chinese, accents, False), characters)

    def where(outputs: Iterable[str], test: Callable[[str, str], bool]) -> list[str]:
        return [c for c, output in zip(characters, outputs, strict=True) if test(c, output)]

    def removed(character: str, output: str) -> bool:
        return not output

    def isolated(pre_tokenizer: pre_tokenizers.PreTokenizer) -> list[str]:
        return [c for c in characters if len(pre_tokenizer.pre_tokenize_str(f"a{c}")) == 2]

    decomposed = dict(zip(characters, _outputs(normalizers.NFD(), characters), strict=True))
    whole = [c for c in characters if decomposed[c] == c]
    return {
        "whitespace": where(_outputs(normalizers.Strip(), characters), removed),
        "punctuation": isolated(pre_tokenizers.Punctuation()),
        "numeric": isolated(pre_tokenizers.Digits()),
        "mark": where(_outputs(normalizers.StripAccents(), characters), removed),
        "capital": list(probe_lowercase(characters)),
        "bert_control": where(bert(clean=True), removed),
        "bert_chinese": where(bert(chinese=True), str.__ne__),
        "bert_accent": where(bert(accents=True), lambda c, out: not out and decomposed[c] == c),
        "decomposable": where(_outputs(normalizers.NFKD(), characters), str.__ne__),
        "nonstarter": [c for c in whole if _is_reordered(c)],
        **probe_graphemes(characters),
    }


def probe_composition(characters: Sequence[str]) -> dict[str, list[str]]:
    """Which characters a normal form may join to a later one, or to an earlier one."""
    nfc = normalizers.NFC()
    pairs = zip(characters, _outputs(normalizers.NFD(), characters), strict=True)
    spellings = [parts for c, parts in pairs if parts != c and nfc.normalize_str(parts) == c]
    later_parts = {part for parts in spellings for part in parts[1:]}
    pairs = zip(characters, _outputs(normalizers.NFKD(), characters), strict=True)
    return {
        "composes_forward": [parts[0] for parts in spellings],
        "attaching": [c for c, out in pairs if out[0] in later_parts or _is_reordered(out[0])],
    }


def _is_reordered(character: str) -> bool:
    """Marks change places around a character only if it has a combining class itself."""
    text = HIGHEST_CLASS_MARK + character + LOWEST_CLASS_MARK
    return bool(normalizers.NFD().normalize_str(text) != text)


def probe_lowercase(characters: Sequence[str]) -> dict[str, str]:
    pairs = zip(characters, _outputs(normalizers.Lowercase(), characters), strict=True)
    return {character: lower for character, lower in pairs if lower != character}


def _outputs(normalizer: normalizers.Normalizer, characters: Sequence[str]) -> list[str]:
    return list(map(normalizer.normalize_str, characters))


def _literal(words: str, indent: str) -> str:
    # Some letters are two columns wide.
    lines = textwrap.wrap(words, 88 if words.isascii() else 60, drop_whitespace=False)
    if len(lines) == 1 and len(words) < 64:
        return f'"{words}"'
    return "(\n" + "".join(f'{indent}    "{line}"\n' for line in lines) + indent + ")"


def _packed(name: str, tables: Mapping[str, list[str]]) -> str:
    entries = (
        f'    "{key}": {_literal(CharSet.of(tables[key]).pack(), "    ")},\n'
        for key in sorted(tables)
    )
    return f"{name} = {{\n{''.join(entries)}}}\n"


def _write(name: str, body: str) -> None:
    origin = f"Written by scripts/probe_unicode.py from tokenizers {tokenizers.__version__}."
    source = f'"""{origin} Do not edit."""\n\n# fmt: off\n{body}'
    (FOLDER / name).write_text(source, encoding="utf-8")


def main() -> None:
    characters = all_characters()
    lowercase = _literal(" ".join(probe_lowercase(characters).values()), "")
    _write(
        "table_data.py",
        _packed("TABLES", probe_tables(characters) | probe_composition(characters))
        + f'\n# One for each member of "capital".\nLOWERCASE = {lowercase}\n',
    )
    _write("script_data.py", _packed("SCRIPTS", probe_scripts(characters)))


if __name__ == "__main__":
    main()
