"""Choose between the kernel and the plain Python that it stands in for."""

from unittest.mock import patch

from tokplay_core import kernel


def plain_python():
    """As on a machine without wasmtime."""
    return patch("tokplay_core.kernel.hosts.find_host", lambda: None)


def everything_in_the_kernel():
    """Even the short texts of a test."""
    assert kernel.is_available()
    return patch("tokplay_core.pipeline.normalizers.character_map.SHORT_TEXT", 0)
