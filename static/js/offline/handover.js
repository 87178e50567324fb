// Passes what the page downloaded while it started to the service worker, which comes later. The
// browser's own cache cannot be relied on for that: a private window keeps no large file.

/** @import { Bytes, SiteFile } from "../engine/types.js" */

/**
 * Collects the engine's downloads from now on.
 * @param {EventTarget} engine
 * @returns {() => Promise<void>} stops collecting, and leaves them where the worker looks
 */
export function collectDownloads(engine) {
  /** @type {Map<string, Blob>} */
  const downloads = new Map();
  /** @param {Event} event */
  const collect = (event) => {
    const { file, bytes } = /** @type {CustomEvent<{file: SiteFile, bytes: Bytes}>} */ (event)
      .detail;
    downloads.set(file.path, new Blob([bytes], { type: mediaType(file.path) }));
  };
  engine.addEventListener("download", collect);

  return async () => {
    engine.removeEventListener("download", collect);
    // Named like one of the worker's old caches, so that the worker deletes it.
    const name = `tokplay ${new URL(".", document.baseURI)} handover`;
    for (const [path, blob] of downloads) {
      downloads.delete(path);
      if (!(await caches.match(path)))
        await (await caches.open(name)).put(path, new Response(blob));
    }
  };
}

/** @param {string} path */
function mediaType(path) {
  if (path.endsWith(".mjs")) return "text/javascript";
  return path.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
}
