"""The Explain tab, which shows the trace as it is."""

from tokplay_core.explain import trace

__all__ = ["trace"]
