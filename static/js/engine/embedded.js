// The files of a single-file site, which sit in the page as gzip in base64. Stands in for Assets.

import { RetryableError } from "./errors.js";

/** @import { SiteFile } from "./types.js" */

const SCRIPT = "text/javascript";

export class EmbeddedAssets {
  progress = {};

  /**
   * Scripts get a data: URL, the only kind that a worker on file:// may import.
   * @param {string} path
   * @returns {Promise<string>}
   */
  async url(path) {
    const bytes = await unpack(path);
    if (!/\.m?js$/.test(path)) {
      return URL.createObjectURL(new Blob([bytes], { type: "text/plain;charset=utf-8" }));
    }
    return new Promise((resolve) => {
      const reader = new FileReader();
      reader.onload = () => resolve(String(reader.result));
      reader.readAsDataURL(new Blob([bytes], { type: SCRIPT }));
    });
  }

  /** @param {string} source */
  workerUrl(source) {
    return `data:${SCRIPT},${encodeURIComponent(source)}`;
  }

  /** @param {SiteFile} file */
  bytes(file) {
    return unpack(file.path);
  }

  /**
   * Left for the worker to compile: a module cannot be posted to its opaque origin.
   * @param {SiteFile} file
   */
  wasm(file) {
    const checked = unpack(file.path);
    return { compiled: checked, checked };
  }

  /** @param {SiteFile} file */
  async refresh(file) {
    await unpack(file.path);
  }
}

/** @param {string} path */
async function unpack(path) {
  try {
    const holder = document.querySelector(`script[data-file="${CSS.escape(path)}"]`);
    const binary = atob(holder?.textContent ?? "");
    const packed = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
    // gzip carries its own checksum.
    const stream = new Response(packed).body?.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  } catch {
    throw new RetryableError(
      `This file is damaged or cut off (at ${path}). Get a fresh copy of it.`,
    );
  }
}
