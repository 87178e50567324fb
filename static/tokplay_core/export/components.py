"""Turns a component's JSON into its class, with errors that name the component."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from tokplay_core.errors import TokplayError, UnsupportedError

Spec = dict[str, Any]
T = TypeVar("T")

# What a constructor raises when a field is missing or holds the wrong kind of value.
MALFORMED = (AttributeError, LookupError, OverflowError, TypeError, ValueError)
_REQUIRED: Any = object()


def build_component(stage: str, registry: Mapping[str, Callable[[Spec], T]], spec: Spec) -> T:
    kind = spec.get("type") if isinstance(spec, dict) else None
    if not isinstance(kind, str):
        raise TokplayError(
            f'A {stage} has no "type". Save the tokenizer again with the tokenizers library.'
        )
    if kind not in registry:
        raise UnsupportedError(
            f"The {stage} {kind!r} is not supported. Use one of: {', '.join(sorted(registry))}."
        )
    try:
        return registry[kind](spec)
    except MALFORMED as error:
        raise malformed(f"The {stage} {kind}", error) from error


def malformed(subject: str, error: Exception) -> TokplayError:
    cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
    return TokplayError(
        f"{subject} is malformed: {cause}. Save the tokenizer again with the tokenizers library."
    )


def field(spec: Spec, name: str, kind: type[T], default: T = _REQUIRED) -> T:
    """Read one field, so that a wrong value fails while loading and not while encoding."""
    value = spec.get(name)
    if value is None:
        if default is _REQUIRED:
            raise KeyError(name)
        return default
    if not isinstance(value, kind):
        raise TypeError(f"{name!r} should be {kind.__name__}, not {type(value).__name__}")
    return value


def with_type(spec: Spec, type_by_field: Mapping[str, str]) -> Spec:
    """Old files leave out "type": tell it from the first telling field that is there."""
    if isinstance(spec, dict) and "type" not in spec:
        for name, kind in type_by_field.items():
            if name in spec:
                return {**spec, "type": kind}
    return spec
