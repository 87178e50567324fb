import { abortable } from "../engine/abort.js";
import { RetryableError } from "../engine/errors.js";
import { formatSize } from "../ui/format.js";
import { openChannel } from "./channel.js";

/** @import { Description, EncodeOptions, Manifest, Result, Status, Task } from "../engine/types.js" */

/** The one engine behind all figures of a page. It fetches nothing until it is first asked. */
export class RemoteEngine extends EventTarget {
  /** It has no message: each figure shows its own failure. @type {Status} */
  status = { phase: "booting" };
  #manifest;
  #base;
  /** @type {Promise<MessagePort> | undefined} */
  #port;
  #lastCall = 0;
  /** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #calls = new Map();
  /** @type {Map<string, Description>} */
  #descriptions = new Map();

  /**
   * @param {Manifest} manifest
   * @param {URL} base
   */
  constructor(manifest, base) {
    super();
    this.#manifest = manifest;
    this.#base = base;
  }

  /** Starts Python, and settles once the site's default tokenizer can encode. */
  get ready() {
    return this.load(this.#manifest.default).then(() => {});
  }

  list() {
    return this.#manifest.tokenizers;
  }

  /** @param {string} id */
  load(id) {
    return this.#ask("load", [id]);
  }

  /**
   * @param {string} id
   * @param {string} method
   * @param {object} [args]
   */
  call(id, method, args) {
    return this.#ask("call", [id, method, args]);
  }

  /**
   * @param {string} name
   * @param {string[]} ids
   * @param {object} [args]
   * @param {Task} [task]
   */
  tool(name, ids, args, task) {
    return this.#ask("tool", [name, ids, args], task);
  }

  /**
   * @param {number} box stands for one text box, whose newer text overtakes the older
   * @param {string[]} ids
   * @param {string} text
   * @param {EncodeOptions} options
   * @param {Task} task
   * @returns {Promise<Result[]>} one for each tokenizer
   */
  encode(box, ids, text, options, task) {
    return this.#ask("encode", [box, ids, text, options], task);
  }

  /** @param {number} box */
  close(box) {
    if (this.#port) this.#ask("close", [box]).catch(() => {});
  }

  /** Forgets what failed, and has every figure that failed ask again. */
  async retry() {
    if (this.#port) this.#ask("retry", []).catch(() => {});
    this.dispatchEvent(new Event("retry"));
  }

  /**
   * @param {string} id
   * @param {number[]} ids
   */
  async describe(id, ids) {
    /** @type {Description[]} */
    const found = await this.#ask("describe", [id, ids]);
    for (const [index, n] of ids.entries()) this.#descriptions.set(`${id} ${n}`, found[index]);
    return found;
  }

  /**
   * @param {string} id
   * @param {number} n
   */
  described(id, n) {
    return this.#descriptions.get(`${id} ${n}`);
  }

  /**
   * @param {string} method one of service.js
   * @param {unknown[]} args
   * @param {Task} [task]
   * @returns {Promise<any>}
   */
  async #ask(method, args, { signal, onProgress } = {}) {
    const report = () => {
      const { phase, loaded = 0, total = 0 } = this.status;
      if (loaded < total) {
        onProgress?.(loaded / total, `downloading ${formatSize(loaded)} of ${formatSize(total)}`);
      } else onProgress?.(undefined, phase === "ready" ? undefined : "starting Python");
    };
    this.addEventListener("status", report);
    try {
      this.#port ??= this.#connect();
      const port = await abortable(this.#port, signal);
      const call = ++this.#lastCall;
      port.postMessage({ call, method, args });
      const answer = new Promise((resolve, reject) => this.#calls.set(call, { resolve, reject }));
      return await abortable(answer, signal);
    } finally {
      this.removeEventListener("status", report);
    }
  }

  async #connect() {
    const port = await openChannel(this.#manifest, this.#base).catch((error) => {
      this.#port = undefined;
      throw error;
    });
    port.onmessage = ({ data: { status, call, value, error, retryable } }) => {
      if (status) {
        this.status = { ...status, message: undefined };
        this.dispatchEvent(new Event("status"));
      }
      const pending = this.#calls.get(call);
      this.#calls.delete(call);
      if (error === undefined) pending?.resolve(value);
      else pending?.reject(retryable ? new RetryableError(error) : new Error(error));
    };
    return port;
  }
}
