// Starts Pyodide from files that the page has already fetched and checked.

/** @import { Bytes, Reply, Wasm } from "../engine/types.js" */
/** @typedef {typeof import("pyodide")} Loader */
/** @typedef {{default: any}} Runtime */
/** @typedef {{wasm?: Wasm, files: Map<string, Bytes>}} Supplies the files are "lock", "stdlib" and "core" */
/** @typedef {Awaited<ReturnType<typeof bootPython>>} Python */

// Never contacted: Pyodide wants a URL for its files, and `supply` answers for it.
const INDEX_URL = "https://runtime.invalid/";

/**
 * Pyodide has no option for taking its files from memory, so stand in for the two calls it makes.
 * @param {Promise<Supplies>} supplies
 * @returns {Promise<never>} rejects if the module is refused, on which Pyodide itself would hang
 */
function supply(supplies) {
  self.fetch = async (url) =>
    new Response(String(url).endsWith(".zip") ? (await supplies).files.get("stdlib") : null);
  return new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = async (_response, imports) => {
      try {
        const { wasm } = await supplies;
        const module =
          wasm instanceof WebAssembly.Module
            ? wasm
            : await WebAssembly.compile(/** @type {Bytes} */ (wasm));
        return { module, instance: await WebAssembly.instantiate(module, imports) };
      } catch (error) {
        reject(error);
        throw error;
      }
    };
  });
}

/**
 * Pyodide converts a string one character at a time, and `encode` makes a copy more than this.
 * @param {string} string
 */
function utf8(string) {
  const bytes = new Uint8Array(3 * string.length);
  return bytes.subarray(0, new TextEncoder().encodeInto(string, bytes).written);
}

/**
 * @param {Loader} loader
 * @param {Runtime} runtime
 * @param {Promise<Supplies>} supplies Pyodide's script gets ready while they are on their way
 */
export async function bootPython(loader, runtime, supplies) {
  const refusal = supply(supplies);
  const file = async (/** @type {string} */ name) =>
    /** @type {Bytes} */ ((await supplies).files.get(name));
  const pyodide = await Promise.race([
    refusal,
    loader.loadPyodide({
      indexURL: INDEX_URL,
      lockFileContents: file("lock").then((lock) => new TextDecoder().decode(lock)),
      createPyodideModule: runtime.default,
      env: { PYTHONPATH: "/core.zip" },
      fsInit: async (fs) => fs.writeFile("/core.zip", await file("core")),
    }),
  ]);
  const bridge = pyodide.pyimport("tokplay_core.page.bridge").Bridge().answer.copy();

  /**
   * @param {string} operation a method of the bridge
   * @param {string} json its keyword arguments
   * @param {string} [text]
   * @param {[string, Bytes][]} [attached]
   * @returns {Reply}
   */
  function answer(operation, json, text, attached) {
    const files = attached?.length ? attached : undefined;
    const value = bridge(operation, utf8(json), text === undefined ? text : utf8(text), files);
    const buffer = value.getBuffer("u8");
    try {
      if (value.type === "bytearray") return { json: new TextDecoder().decode(buffer.data) };
      return { bytes: buffer.data.slice() };
    } finally {
      buffer.release();
      value.destroy();
    }
  }

  /**
   * @param {string} name
   * @param {Bytes} zip
   */
  function addLibrary(name, zip) {
    const path = `/${name}.zip`;
    pyodide.FS.writeFile(path, zip);
    return answer("add_library", JSON.stringify({ path }));
  }

  return { answer, addLibrary };
}
