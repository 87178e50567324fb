import pytest

from tokplay.runtime.imports import split_library

LIBRARY = {
    "plain.py": b"",
    "other.py": b"",
    "package/__init__.py": b"from . import inner\n",
    "package/inner.py": b"",
    "package/extra.py": b"import other\n",
    "lazy.py": b"def debug(\n    a,\n):\n\n    import other\n\nimport plain\n",
    "script.py": b'if __name__ == "__main__":\n    import other\n',
}
PACKAGE = {"package/__init__.py", "package/inner.py"}


def split(at_start, later=""):
    parts = split_library(
        LIBRARY, at_start={"app/main.py": at_start.encode()}, later={"late.py": later.encode()}
    )
    return tuple(map(set, parts))


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("import plain as p, other", {"plain.py", "other.py"}),
        ("import plain\r\nimport other\r\n", {"plain.py", "other.py"}),
        ("def f():\n    from plain import name\n", {"plain.py"}),
        ("import package.inner", PACKAGE),
        (
            "from package import (\n  a,  # (b)\n  extra,\n)",
            {*PACKAGE, "package/extra.py", "other.py"},
        ),
        ("import lazy, script", {"lazy.py", "plain.py", "script.py"}),
        ('"""\nimport plain\n"""\n# import other\n', set()),
        ("if TYPE_CHECKING:\n    import other\nimport plain\n", {"plain.py"}),
        ("from . import plain", set()),
    ],
)
def test_what_is_imported_is_kept(code, needed):
    assert split(code) == (needed, set())


def test_what_only_the_later_code_needs_goes_with_it():
    assert split("import plain", "import plain, other") == ({"plain.py"}, {"other.py"})


def test_a_package_is_never_split_between_archives():
    first, later = split("import package", "import package.extra")
    assert (first, later) == ({*PACKAGE, "package/extra.py", "other.py"}, set())
