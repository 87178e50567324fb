// The files of a served site: fetched once, with progress, and checked against the manifest.

import { download } from "./download.js";
import { messageOf, RetryableError } from "./errors.js";

/** @import { Bytes, SiteFile, Wasm } from "./types.js" */

/** Each report redraws the page, which takes time from the boot. */
const PROGRESS_STEPS = 20;

export class Assets {
  #base;
  #onProgress;
  #onDownload;
  /** @type {Map<string, Promise<Bytes>>} */
  #files = new Map();
  /** @type {{compiled: Promise<Wasm>, checked: Promise<Wasm>} | undefined} */
  #wasm;
  /** Bytes so far of the downloads that overlap. @type {Map<SiteFile, number>} */
  #progress = new Map();
  #active = 0;
  /** Paths of which a cache may hold a bad copy. @type {Set<string>} */
  #suspect = new Set();

  /**
   * @param {string | URL} base
   * @param {() => void} onProgress
   * @param {(file: SiteFile, bytes: Bytes) => void} onDownload after the check
   */
  constructor(base, onProgress, onDownload) {
    this.#onDownload = onDownload;
    this.#base = base;
    this.#onProgress = onProgress;
  }

  get progress() {
    const sum = (/** @type {number[]} */ sizes) => sizes.reduce((a, b) => a + b, 0);
    if (!this.#active) return {};
    const total = sum([...this.#progress.keys()].map((file) => file.bytes));
    return { loaded: sum([...this.#progress.values()]), total };
  }

  /** @param {string} path */
  async url(path) {
    return new URL(path, this.#base).href;
  }

  /**
   * A worker from a blob is bound by the page's Content-Security-Policy, which one from a URL is
   * not, and it may import from another origin.
   * @param {string} source
   */
  workerUrl(source) {
    return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }

  /**
   * @param {SiteFile} file
   * @returns {Promise<Bytes>}
   */
  bytes(file) {
    let bytes = this.#files.get(file.path);
    if (!bytes) {
      bytes = this.#fetch(file);
      bytes.catch(() => this.#files.delete(file.path));
      this.#files.set(file.path, bytes);
    }
    return bytes;
  }

  /**
   * Compiled while it arrives, and kept, which makes a restart quick. Python may start on it while
   * its sum is checked, but must not be used before.
   * @param {SiteFile} file
   */
  wasm(file) {
    if (!this.#wasm) {
      this.#wasm = this.#compile(file);
      this.#wasm.checked.catch(() => {
        this.#wasm = undefined;
      });
    }
    return this.#wasm;
  }

  /**
   * `import()` checks no sums and gives no reasons. After a script failed, this finds out why and
   * replaces a bad copy in the browser's cache.
   * @param {SiteFile} file
   */
  async refresh(file) {
    this.#suspect.add(file.path);
    await this.#fetch(file);
  }

  /** @param {SiteFile} file */
  #compile(file) {
    /** @type {(module: Wasm) => void} */
    let deliver;
    /** @type {Promise<Wasm>} */
    const early = new Promise((resolve) => {
      deliver = resolve;
    });
    /** @type {Promise<WebAssembly.Module | undefined> | undefined} */
    let streamed;
    const checked = this.#fetch(file, (response) => {
      // Fails on a server that sends the wrong media type.
      streamed = WebAssembly.compileStreaming(response.clone()).catch(() => undefined);
      streamed.then((module) => module && deliver(module));
    }).then(async (bytes) => (await streamed) ?? WebAssembly.compile(bytes));
    return { compiled: Promise.race([early, checked]), checked };
  }

  /**
   * @param {SiteFile} file
   * @param {(response: Response) => void} [onResponse]
   */
  async #fetch(file, onResponse) {
    if (this.#active++ === 0) this.#progress.clear();
    this.#progress.set(file, 0);
    try {
      const cache = this.#suspect.delete(file.path) ? "reload" : "default";
      const bytes = await download(
        new URL(file.path, this.#base),
        { cache },
        {
          onResponse: (response) => {
            if (!response.ok) throw new Error(`the server answered ${response.status}`);
            onResponse?.(response);
          },
          onProgress: (loaded) => {
            if (loaded > file.bytes) throw new Error("it arrived damaged");
            const gained = loaded - (this.#progress.get(file) ?? 0);
            if (loaded < file.bytes && gained < file.bytes / PROGRESS_STEPS) return;
            this.#progress.set(file, loaded);
            this.#onProgress();
          },
        },
      );
      await check(file, bytes);
      this.#onDownload(file, bytes);
      return bytes;
    } catch (error) {
      this.#suspect.add(file.path);
      const cause = error instanceof TypeError ? "the connection failed" : messageOf(error);
      throw new RetryableError(
        `Could not download ${file.path.split("/").at(-1)}: ${cause}. ` +
          "Check your connection and retry. If the site has just been updated, reload the page.",
      );
    } finally {
      this.#active--;
    }
  }
}

/**
 * @param {SiteFile} file
 * @param {Bytes} bytes
 */
async function check(file, bytes) {
  if (bytes.length < file.bytes) throw new Error("it was cut off");
  if (!crypto.subtle) return; // Browsers offer it only on https and localhost.
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (hex !== file.sha256) throw new Error("it arrived damaged");
}
