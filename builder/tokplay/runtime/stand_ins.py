"""Replacements for the parts of Pyodide that it loads at every start, and the core never uses.

The core is synchronous, installs no packages, runs no typed-in code and shows no tracebacks. The
originals import large parts of the standard library for those. These fit the pinned Pyodide.
"""

STAND_INS = {
    # Python runs it as it starts.
    "sitecustomize.py": b"""
import _io, gc, zipimport, zlib

# zipimport opens its archive for each module, and unpacks it twice: to name it, and to run it.
def read(archive, entry, archives={}):
    if archive not in archives:
        with _io.open_code(archive) as file:
            archives[archive] = file.read()
    data, size, header = archives[archive], entry[2], entry[4]
    start = header + 30 + sum(memoryview(data[header + 26 : header + 30]).cast("H"))
    stored = data[start : start + size]
    return zlib.decompress(stored, -15) if entry[1] else stored

def unpack_once(importer, name, unpack=zipimport._get_module_code, held={}):
    return held.pop(name, None) or held.setdefault(name, unpack(importer, name))

zipimport._get_data, zipimport._get_module_code = read, unpack_once

# A start makes no garbage worth collecting. The bridge turns the collector on again.
gc.disable()

# Nothing reads annotations here, and `typing` would compile each one of a class with fields.
import typing
typing._make_forward_ref = lambda code, **_: code
""",
    # Pyodide's C code imports it at once, but looks inside only when something is awaited.
    "asyncio/__init__.py": b"",
    # The original starts the event loop.
    "pyodide/__init__.py": b"",
    # Pyodide's JavaScript imports these three as it starts.
    "pyodide/code.py": b"",
    "pyodide/ffi/__init__.py": b"",
    "pyodide/_package_loader.py": b"""
class Folder:
    def __str__(self):
        return "/usr/lib"

SITE_PACKAGES = DSO_DIR = Folder()

def init_loaded_packages():
    pass
""",
    # The C code imports `inspect` and `traceback`. They are blank until the last step of the start.
    "_pyodide/__init__.py": b"""
import sys
from . import _base, _importhook

blank = sys.modules["inspect"] = sys.modules["traceback"] = type(sys)("blank")
blank.iscoroutinefunction = lambda function: False

def set_excepthook():
    del sys.modules["inspect"], sys.modules["traceback"]
""",
    # Enough for the few lines that the start runs, and for `pyimport`.
    "_pyodide/_base.py": b"""
def eval_code(source, names=None):
    names = {} if names is None else names
    statements, _, last = source.rpartition("; ")
    exec(statements, names)
    return eval(last, names)

def pyimport_impl(name):
    return __import__(name, fromlist=["*"])
""",
    "_pyodide/_importhook.py": b"""
import sys

register_js_module = sys.modules.__setitem__

def ignore(*arguments):
    pass

unregister_js_module = register_js_finder = register_windows_finder = ignore
register_module_not_found_hook = add_note_to_module_not_found_error = ignore
""",
    # Apart from these, the C code takes only documentation from it.
    "_pyodide/_core_docs.py": b"""
class _JsProxyMetaClass(type): pass
class InternalError(Exception): pass
class ConversionError(Exception): pass
class JsBigInt(int): pass
jsnull = object()

class Blank:
    __getattr__ = __call__ = lambda self, _: self

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return Blank()
""",
    "_pyodide/docstring.py": b"""
def get_cmeth_docstring(function):
    return ""
""",
    # How a JavaScript function is called: with any arguments, converted in the usual way.
    "_pyodide/jsbind.py": b"""
from _pyodide_core import JsFuncSignature, js2py_default_call_result as result, py2js_default as any

no_default = object()
default_signature = JsFuncSignature(print, False, 0, (), (), any, (), (), (), any, result)
""",
}
