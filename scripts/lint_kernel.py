"""Check the kernel's C for the rules of style that a compiler does not: part of `make lint`.

One statement does one thing, a public name starts with its file's, and no files form a cycle.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from importlib import resources
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).parent.parent / "static/kernel"
Node = dict[str, Any]

_BLOCKS = {"CompoundStmt", "CaseStmt", "DefaultStmt"}


def find_faults(folder: Path) -> list[str]:
    faults = {fault for path in folder.glob("*.c") for fault in _faults_in_unit(path)}
    return [*sorted(faults), *_cycles(folder)]


def _faults_in_unit(path: Path) -> Iterator[str]:
    file = ""
    for declaration in _syntax_tree(path)["inner"]:
        # Clang names a file only where it differs from the last one that it named.
        file = _last_file(declaration["loc"]) or file
        is_ours = file and Path(file).parent == Path() and not declaration.get("isImplicit")
        if is_ours and "name" in declaration:
            for fault in (*_name_faults(declaration, Path(file)), *_statement_faults(declaration)):
                yield f"{Path(file).name}, {declaration['name']}: {fault}"
        file = _last_file(declaration) or file


def _syntax_tree(path: Path) -> Node:
    headers = resources.files("ziglang") / "lib/include"
    clang = [sys.executable, "-m", "ziglang", "clang", "-isystem", str(headers)]
    options = ["-std=c23", "--target=wasm32", "-ffreestanding", "-fsyntax-only"]
    command = [*clang, *options, "-Xclang", "-ast-dump=json", path.name]
    tree: Node = json.loads(subprocess.check_output(command, cwd=path.parent))
    return tree


def _last_file(node: Node) -> str:
    files = re.findall(r'(?<!"includedFrom": \{)"file": "([^"]+)"', json.dumps(node))
    return str(files[-1]) if files else ""


def _name_faults(declaration: Node, file: Path) -> Iterator[str]:
    name, storage = declaration["name"], declaration.get("storageClass")
    is_public = file.suffix == ".h" or storage is None
    says_file = name == file.stem or name.startswith(f"{file.stem}_")
    if declaration["kind"] in ("FunctionDecl", "VarDecl") and is_public and not says_file:
        yield f"make it static in a .c file, or start its name with {file.stem}_"


def _statement_faults(node: Node, *, stands_alone: bool = False) -> Iterator[str]:
    kind, operator, children = node.get("kind"), node.get("opcode"), node.get("inner", [])
    if operator == ",":
        yield "write two statements in place of the comma operator"
    if (operator in ("=", "++", "--") or kind == "CompoundAssignOperator") and not stands_alone:
        yield f"give `{operator}` a statement of its own"
    if kind == "DeclStmt" and len(children) > 1:
        yield "declare one variable at a time"
    if kind == "BinaryConditionalOperator":
        yield "write `?:` out in full"
    for place, child in enumerate(children):
        is_wrapped = stands_alone and kind == "ExprWithCleanups"
        yield from _statement_faults(child, stands_alone=is_wrapped or _is_statement(kind, place))


def _is_statement(parent: str | None, place: int) -> bool:
    """Whether the child at this place is run for its effect, and not for its value."""
    if parent == "ForStmt":
        return place != 2  # The condition.
    return place > 0 if parent in ("IfStmt", "WhileStmt") else parent in _BLOCKS


def _cycles(folder: Path) -> Iterator[str]:
    uses: TopologicalSorter[str] = TopologicalSorter()
    for path in sorted(folder.glob("*.[ch]")):
        included = re.findall(r'#include "(\w+)\.h"', path.read_text("utf-8"))
        uses.add(path.stem, *(name for name in included if name != path.stem))
    try:
        uses.prepare()
    except CycleError as error:
        yield f"These files use each other in a cycle: {', '.join(error.args[1])}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(SOURCE)) or None)
