// Compile the Python files in a zip to bytecode, in place, with Pyodide's own Python.
// Usage: node compile.mjs PYODIDE_FOLDER STANDARD_LIBRARY ARCHIVE

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [indexURL, stdLibURL, archive] = process.argv.slice(2);

try {
  const { loadPyodide } = await import(pathToFileURL(join(indexURL, "pyodide.mjs")));
  const pyodide = await loadPyodide({ indexURL, stdLibURL, env: { PYTHONHASHSEED: "0" } });
  pyodide.FS.writeFile("sources.zip", readFileSync(archive));
  pyodide.runPython(`
    import marshal
    from importlib.util import MAGIC_NUMBER, source_hash
    from zipfile import ZipFile

    UNCHECKED_HASH = (1).to_bytes(4, "little")

    with ZipFile("sources.zip") as sources, ZipFile("compiled.zip", "w") as compiled:
        for path in sources.namelist():
            data = sources.read(path)
            if path.endswith(".py"):
                code = compile(data, path, "exec", dont_inherit=True, optimize=2)
                data = MAGIC_NUMBER + UNCHECKED_HASH + source_hash(data) + marshal.dumps(code)
                path += "c"
            compiled.writestr(path, data)
  `);
  writeFileSync(archive, pyodide.FS.readFile("compiled.zip"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
