import json
import shutil
import subprocess
from hashlib import sha256
from pathlib import Path

import pytest
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tests.support.programs import program
from tokplay.runtime import prepare
from tokplay.runtime.archives import pack, unpack
from tokplay.runtime.notices import runtime_notices
from tokplay.runtime.prepare import prepare_runtime
from tokplay.support.assets import asset_dir
from tokplay.support.packages import pinned

# The filters and literals behind which Jinja, or Python, imports something only when they run.
TEMPLATE = r"""
    {{ {"a": [1, "é"]} | pprint }} {{ {"b": none} | tojson }} {{ "a b&é" | urlencode }}
    {{ "<b>x</b> &eacute;" | striptags }} {{ "one two three" | wordwrap(5) }} {{ [7] | random }}
    {{ "\u0c95\n" }} {{ 1234567 | filesizeformat }} {{ "{:>5.1f}".format(2.25) }} {{ 2.5 | round }}
    {{ [{"k": 1}, {"k": 2}] | groupby("k") | list }} {{ 10 ** 30000 // 10 ** 29999 }}
    {{ "see www.example.org" | urlize }} {{ "é".encode("utf-16").decode("utf-16") }}
"""


@pytest.fixture(scope="module")
def runtime():
    return prepare_runtime()


def suffixes(archive):
    return {Path(path).suffix for path in unpack(archive)}


def test_the_trimmed_runtime_runs_all_of_the_core_and_jinja(runtime, tmp_path):
    for name, data in {
        "pyodide.mjs": runtime.loader,
        "pyodide.asm.mjs": runtime.module,
        "pyodide.asm.wasm": runtime.wasm,
        "pyodide-lock.json": runtime.lock,
        "python_stdlib.zip": runtime.stdlib,
        "core.zip": runtime.core,
        "jinja.zip": runtime.jinja,
    }.items():
        (tmp_path / name).write_bytes(data)
    core = asset_dir("core")
    modules = [
        ".".join(path.relative_to(core.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in core.rglob("*.py")
    ]
    code = f"""
import importlib, json, sys
import tokplay_core.page.bridge
early = [name for name, module in sys.modules.items() if "jinja.zip" in repr(module)]
for name in {modules}:
    importlib.import_module(name)
from jinja2.sandbox import ImmutableSandboxedEnvironment
print(json.dumps([early, ImmutableSandboxedEnvironment().from_string({TEMPLATE!r}).render()]))
"""
    script = Path(__file__).with_name("run_python.js")
    run = subprocess.run([program("node"), script, tmp_path, code], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    expected = ImmutableSandboxedEnvironment().from_string(TEMPLATE).render()
    assert json.loads(run.stdout) == [[], expected]


def test_only_what_is_used_ships_and_all_as_bytecode(runtime):
    assert suffixes(runtime.stdlib) == suffixes(runtime.jinja) == {".pyc"}
    assert suffixes(runtime.core) == {".pyc", ".wasm"}
    assert "pprint.pyc" in unpack(runtime.jinja)
    unused = {"pprint.pyc", "unittest/__init__.pyc", "pydoc.pyc", "asyncio/tasks.pyc"}
    assert not unused & set(unpack(runtime.stdlib))


def test_pyodides_own_code_ships_as_it_is_published(runtime):
    sums = {sha256(data).hexdigest() for data in (runtime.loader, runtime.module, runtime.wasm)}
    assert len(sums & set(pinned("pyodide").files.values())) == 3


def test_an_edit_of_the_core_recompiles_only_the_core(runtime, tmp_path, monkeypatch):
    core = shutil.copytree(asset_dir("core"), tmp_path / "tokplay_core")
    (core / "edited.py").write_text("EDITED = True\n")
    compiled = []
    monkeypatch.setattr(prepare, "asset_dir", lambda _: core)
    monkeypatch.setattr(
        prepare, "compile_archive", lambda _, files, **__: compiled.append(files) or pack({})
    )
    monkeypatch.setattr("tokplay.support.cache.store", lambda *_: None)
    edited = prepare_runtime()
    assert [{path.split("/")[0] for path in files} for files in compiled] == [{"tokplay_core"}]
    assert (edited.stdlib, edited.jinja) == (runtime.stdlib, runtime.jinja)


def test_a_new_import_in_the_core_is_shipped(runtime, tmp_path, monkeypatch):
    core = shutil.copytree(asset_dir("core"), tmp_path / "tokplay_core")
    (core / "edited.py").write_text("import colorsys\n")
    monkeypatch.setattr(prepare, "asset_dir", lambda _: core)
    monkeypatch.setattr(prepare, "find_compiler", lambda: None)
    assert "colorsys.pyc" not in unpack(runtime.stdlib)
    assert "colorsys.py" in unpack(prepare_runtime().stdlib)


def test_a_broken_compiler_is_named_and_the_sources_ship(tmp_path, monkeypatch, capsys):
    node = tmp_path / "node"
    node.write_text("#!/bin/sh\necho 'too old' >&2\nexit 1\n")
    node.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(prepare, "find_compiler", lambda: "node")
    monkeypatch.setattr("tokplay.support.cache.recall", lambda *_: None)
    assert suffixes(prepare_runtime().stdlib) == {".py"}
    assert "Precompiling with node failed (too old)" in capsys.readouterr().err


@pytest.mark.parametrize(
    "words",
    ["Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION", "END OF TERMS", "Pallets"],
)
def test_the_notices_hold_the_licences(words):
    assert words in runtime_notices().decode()
