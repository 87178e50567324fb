"""Fields that components of several stages share."""

from tokplay_core.export.components import Spec, field
from tokplay_core.regex import Pattern, compile_pattern, literal_pattern


def read_character(spec: Spec, name: str) -> str:
    character = field(spec, name, str)
    if len(character) != 1:
        raise ValueError(f"{name!r} should be one character, not {character!r}")
    return character


def read_pattern(spec: Spec) -> Pattern:
    pattern = field(spec, "pattern", dict)
    if "String" in pattern:
        return literal_pattern(field(pattern, "String", str))
    if "FancyRegex" in pattern:
        return compile_pattern(field(pattern, "FancyRegex", str), "fancy")
    if "LlamaRegex" in pattern:
        return compile_pattern(field(pattern, "LlamaRegex", str), "llama.cpp")
    return compile_pattern(field(pattern, "Regex", str), "oniguruma")


def read_prepend_scheme(spec: Spec) -> str:
    """Metaspace's scheme, which old files give as `add_prefix_space`."""
    default = "always" if field(spec, "add_prefix_space", bool, True) else "never"
    scheme = field(spec, "prepend_scheme", str, default)
    if scheme not in ("always", "first", "never"):
        raise ValueError(f"{scheme!r} is none of always, first, never")
    return scheme
