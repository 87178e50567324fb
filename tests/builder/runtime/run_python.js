// Runs Python code in the runtime whose files are in a folder.
// Usage: node run_python.js FOLDER CODE

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, code] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const pyodide = await loadPyodide({
  indexURL: folder,
  env: { PYTHONPATH: "/core.zip:/jinja.zip" },
  fsInit(fs) {
    for (const name of ["core.zip", "jinja.zip"]) {
      fs.writeFile(`/${name}`, readFileSync(`${folder}/${name}`));
    }
  },
});
try {
  pyodide.pyimport("builtins").exec(code, pyodide.globals);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
