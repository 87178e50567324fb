// Starts a worker while its files download.

import { Connection, STUB } from "./connection.js";
import { messageOf, RetryableError, WorkerFault } from "./errors.js";

/** @import { Assets } from "./assets.js" */
/** @import { EmbeddedAssets } from "./embedded.js" */
/** @import { Bytes, Manifest } from "./types.js" */
/** @typedef {{characters: number, bytes: number}} Limits */

const BOOT_SECONDS = 60;
/** What a boot takes at most, downloads aside, on the kind of device that time limits assume. */
const USUAL_BOOT_MS = 2000;
const NO_WEBASSEMBLY =
  "The tokenizers need WebAssembly, which is missing or turned off in this browser. " +
  "Allow it for this site (a lockdown or enhanced security mode turns it off), or use a current " +
  "Chrome, Edge, Firefox or Safari.";

/**
 * @param {Manifest} manifest
 * @param {Assets | EmbeddedAssets} assets
 * @param {(fault: WorkerFault) => void} onFault for faults after the boot
 * @returns {Promise<{connection: Connection, limits: Limits, slowness: number}>}
 */
export async function boot(manifest, assets, onFault) {
  if (typeof WebAssembly !== "object") throw new Error(NO_WEBASSEMBLY);
  const { runtime } = manifest;
  const stubUrl = assets.workerUrl(STUB);
  let booted = false;
  /** @type {Connection | undefined} */
  let connection;
  try {
    connection = new Connection(stubUrl, (fault) => booted && onFault(fault));
    const names = /** @type {const} */ (["lock", "stdlib", "core"]);
    const { compiled, checked } = assets.wasm(runtime.wasm);
    const [, wasm, ...contents] = await Promise.all([
      importScripts(connection, manifest, assets),
      compiled,
      ...names.map((name) => assets.bytes(runtime[name])),
    ]);
    /** @type {[string, Bytes][]} */
    const files = names.map((name, n) => [name, contents[n]]);
    const began = performance.now();
    const request = { operation: "boot", json: "{}", files, wasm };
    const starting = connection.request(request, () => BOOT_SECONDS);
    starting.catch(() => {}); // If the module is damaged, that is the failure to report.
    await checked;
    const limits = await starting;
    booted = true;
    const slowness = Math.min(Math.max((performance.now() - began) / USUAL_BOOT_MS, 1), 5);
    return { connection, limits, slowness };
  } catch (error) {
    connection?.end();
    if (error instanceof WorkerFault && error.kind === "crashed") {
      await Promise.all([runtime.loader, runtime.module].map((file) => assets.refresh(file)));
    }
    throw explain(error);
  } finally {
    URL.revokeObjectURL(stubUrl);
  }
}

/**
 * @param {Connection} connection
 * @param {Manifest} manifest
 * @param {Assets | EmbeddedAssets} assets
 */
async function importScripts(connection, manifest, assets) {
  const pyodide = [manifest.runtime.loader, manifest.runtime.module];
  const paths = [`${manifest.assets}js/worker/worker.js`, ...pyodide.map((file) => file.path)];
  const urls = await Promise.all(paths.map((path) => assets.url(path)));
  // On a slow line the scripts share it with the other downloads, which watch for a stall.
  await connection.request(urls, () => ("total" in assets.progress ? Infinity : BOOT_SECONDS));
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof WorkerFault && error.kind === "stuck") {
    return new RetryableError("Python took too long to start. Close some other tabs and retry.");
  }
  if (error instanceof RetryableError && !(error instanceof WorkerFault)) return error;
  const cause = messageOf(error instanceof WorkerFault ? (error.cause ?? error) : error);
  if (/WebAssembly|CompileError/.test(cause)) return new Error(NO_WEBASSEMBLY);
  return new RetryableError(`Python could not start: ${cause.replace(/\.$/, "")}. Retry.`);
}
