import { RetryableError } from "../engine/errors.js";
import { openChannel } from "./channel.js";

/** @import { Description, EncodeOptions, Manifest, Result, Status } from "../engine/types.js" */

/** The one engine behind all figures of a page. It fetches nothing until it is first asked. */
export class RemoteEngine extends EventTarget {
  /** @type {Status} */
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

  /** @param {string} id */
  load(id) {
    return this.#ask("load", id);
  }

  /**
   * @param {number} box stands for one text box, whose newer text overtakes the older
   * @param {string} id
   * @param {string} text
   * @param {EncodeOptions} options
   * @returns {Promise<Result | null>}
   */
  encode(box, id, text, options) {
    return this.#ask("encode", box, id, text, options);
  }

  /** @param {number} box */
  close(box) {
    if (this.#port) this.#ask("close", box).catch(() => {});
  }

  /** Forgets what failed, and has every figure that failed ask again. */
  retry() {
    if (this.#port) this.#ask("retry").catch(() => {});
    this.dispatchEvent(new Event("retry"));
  }

  /**
   * @param {string} id
   * @param {number[]} ids
   */
  async describe(id, ids) {
    /** @type {Description[]} */
    const found = await this.#ask("describe", id, ids);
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
   * @param {...unknown} args
   * @returns {Promise<any>}
   */
  async #ask(method, ...args) {
    this.#port ??= this.#connect();
    const port = await this.#port;
    const call = ++this.#lastCall;
    port.postMessage({ call, method, args });
    return new Promise((resolve, reject) => this.#calls.set(call, { resolve, reject }));
  }

  async #connect() {
    const port = await openChannel(this.#manifest, this.#base).catch((error) => {
      this.#port = undefined;
      throw error;
    });
    port.onmessage = ({ data: { status, call, value, error, retryable } }) => {
      if (status) {
        this.status = status;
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
