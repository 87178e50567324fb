// The worker's side of the protocol: one request at a time, acknowledged and then answered.

import { Columns } from "./columns.js";
import { bootPython } from "./python.js";

/** @import { Reply, Request } from "../engine/types.js" */
/** @import { Loader, Python, Runtime, Supplies } from "./python.js" */

/** How long a newer keystroke may have to wait for work on an older text. */
const SLICE_MS = 50;
const UNFINISHED = JSON.stringify({ value: null });

/**
 * What the bridge needs to read a file piece by piece.
 * @param {File} file
 */
function openStream(file) {
  /** @type {(start: number, end: number) => Uint8Array | undefined} */
  const read = (start, end) => {
    try {
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, end)));
    } catch {
      return undefined;
    }
  };
  return { name: file.webkitRelativePath || file.name, size: file.size, read };
}

/**
 * @param {Loader} loader pyodide.mjs
 * @param {Runtime} runtime pyodide.asm.mjs
 */
export function serve(loader, runtime) {
  /** @type {Python} */
  let python;
  /** @type {(supplies: Supplies) => void} */
  let deliver;
  const booting = bootPython(
    loader,
    runtime,
    new Promise((resolve) => {
      deliver = resolve;
    }),
  );
  booting.catch(() => {}); // The boot request reports it.
  /** @type {Map<number, Columns>} */
  const documents = new Map();

  /**
   * @param {Request} request
   * @returns {Promise<Reply>}
   */
  async function answer({ operation, json, text, files, streams = [], wasm }) {
    switch (operation) {
      case "boot":
        deliver({ wasm, files: new Map(files) });
        python = await booting;
        return python.answer("limits", "{}");
      case "add_library":
        return python.addLibrary(...files[0]);
      case "close":
        documents.delete(JSON.parse(json).key);
        return python.answer(operation, json);
      case "edit":
      case "work":
        return encodeSlice(operation, json, text);
      default: {
        /** @type {[string, any][]} */
        const opened = streams.map(([key, list]) => [key, { streams: list.map(openStream) }]);
        return python.answer(operation, json, text, [...files, ...opened]);
      }
    }
  }

  /**
   * @param {string} operation
   * @param {string} json
   * @param {string} [text]
   * @returns {Reply} the tokens, if the text was finished in this slice
   */
  function encodeSlice(operation, json, text) {
    const { key } = JSON.parse(json);
    const document = documents.get(key) ?? new Columns();
    documents.set(key, document);
    const until = performance.now() + SLICE_MS;
    let reply = python.answer(operation, json, text);
    while (reply.bytes) {
      const columns = document.update(new Int32Array(reply.bytes.buffer));
      if (columns) return { columns };
      if (performance.now() > until) return { json: UNFINISHED };
      reply = python.answer("work", JSON.stringify({ key }));
    }
    return reply;
  }

  self.onmessage = async ({ data }) => {
    self.postMessage({ started: true });
    try {
      const reply = await answer(data);
      const large = reply.bytes ?? reply.columns?.ids;
      self.postMessage(reply, { transfer: large ? [large.buffer] : [] });
    } catch (error) {
      // The bridge answers Python's own errors, so this one came from the runtime beneath it.
      self.postMessage({ crash: String(error).trim().split("\n").at(-1) });
    }
  };
  self.postMessage({ json: "{}" });
}
