"""The kernel's lint finds what it is meant to."""

import pytest

from scripts.lint_kernel import find_faults


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("for (int i = 0; i < a; i++) if (a) b += i; else b = 0;", None),
        ("a = 1, b = 2;", "comma operator"),
        ("a = b = 2;", "give `=` a statement"),
        ("if (a--) b = 1;", "give `--` a statement"),
        ("for (; (a += b);) b = 0;", "give `+=` a statement"),
        ("int c, d;", "one variable at a time"),
        ("a = a ?: b;", "in full"),
    ],
)
def test_one_statement_does_one_thing(tmp_path, body, fault):
    (tmp_path / "one.c").write_text(f"#include <stdint.h>\nvoid one_run(int a, int b) {{{body}}}")
    faults = find_faults(tmp_path)
    assert any(fault in each for each in faults) if fault else not faults


def test_public_names_say_their_file_and_files_form_no_cycle(tmp_path):
    (tmp_path / "one.h").write_text("static inline void take(void) {}\nvoid one_run(void);")
    (tmp_path / "two.h").write_text("void two_run(void);")
    (tmp_path / "one.c").write_text('#include "two.h"\nint fuel;\nstatic int hidden;')
    (tmp_path / "two.c").write_text('#include "one.h"\nvoid two_run(void) {}')
    assert [fault.split(":")[0] for fault in find_faults(tmp_path)] == [
        "one.c, fuel",
        "one.h, take",
        "These files use each other in a cycle",
    ]
