"""The edits to Pyodide. test_prepare.py runs the result."""

import re

from wasmtime import wat2wasm

from tokplay.runtime.tuning import tuned_module, tuned_script
from tokplay.support.packages import fetch_package, pinned


def module(export, start):
    """The edit takes the size of the large function past one byte."""
    return bytes(
        wat2wasm(f"""(module
          (tag (param i32))
          (func {export} (result i32) i32.const 1)
          (func (export "run") (local i64 {"i32 " * 200}) {start} {"nop " * 115})
          (func (result i32) i32.const 3))""")
    )


def test_the_largest_function_gains_a_catch_and_unnamed_exports_go():
    catch = "i32.const 0 if try i32.const 0 throw 0 catch_all end end"
    assert tuned_module(module('(export "runs")', ""), b'call("run")') == module("", catch)


def test_the_script_keeps_the_functions_that_it_calls_and_drops_most_others():
    original = (fetch_package(pinned("pyodide")) / "pyodide.asm.mjs").read_bytes()
    before, after = (
        set(re.findall(rb'Module\["(\w+)"\]=wasmExports\[', script))
        for script in (original, tuned_script(original))
    )
    called = before & set(re.findall(rb"\b(\w+)\(", original))
    assert b"_malloc" in called
    assert called <= after
    assert len(after) < len(before) / 4
