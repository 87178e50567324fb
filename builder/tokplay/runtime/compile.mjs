// Compiles Python to bytecode with Pyodide's own interpreter.
// Usage: node compile.mjs PYODIDE_FOLDER WORK_FOLDER
// Starts on library.zip, reads {path: source} from sources.json, and prints {path: hex} as JSON.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [indexURL, folder] = process.argv.slice(2);
const { PYTHONHASHSEED, PYTHONNODEBUGRANGES } = process.env;

const COMPILE = `
import json, marshal
from importlib.util import MAGIC_NUMBER, source_hash

UNCHECKED_HASH = (1).to_bytes(4, "little")

def pyc(path, source):
    code = compile(source, path, "exec", dont_inherit=True, optimize=2)
    return MAGIC_NUMBER + UNCHECKED_HASH + source_hash(source) + marshal.dumps(code)

def compile_all(sources):
    return json.dumps({f"{path}c": pyc(path, text.encode()).hex() for path, text in json.loads(sources).items()})
`;

try {
  const { loadPyodide } = await import(pathToFileURL(join(indexURL, "pyodide.mjs")));
  const pyodide = await loadPyodide({
    indexURL,
    stdLibURL: join(folder, "library.zip"),
    env: { PYTHONHASHSEED, PYTHONNODEBUGRANGES },
  });
  pyodide.FS.writeFile("compiling.py", COMPILE);
  const sources = readFileSync(join(folder, "sources.json"), "utf8");
  console.log(pyodide.pyimport("compiling").compile_all(sources));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
