// A booted worker and what it holds in memory.

import { Unfinished } from "./connection.js";

/** @import { Connection } from "./connection.js" */
/** @import { Limits } from "./boot.js" */
/** @import { Bytes, Info, Request, Task } from "./types.js" */

/**
 * The export bytes that may be loaded at once. In memory a tokenizer takes about ten times its
 * export, and WebAssembly never gives memory back, so room is made before loading.
 */
const BUDGET_BYTES = 10_000_000;

/** Generous bounds on honest work: some twenty times what it takes on a laptop. */
const BASE_SECONDS = 8;
const SECONDS_PER_CHARACTER = 4e-5;
const SECONDS_PER_TOKENIZER_BYTE = 2e-6;

/**
 * @typedef {object} Work
 * @property {number} [characters] of text that the request has to go through
 * @property {number} [tokenizerBytes] of vocabulary that it may have to go through
 */

export class Session {
  #connection;
  #slowness;
  #patience;
  /** Least recently used first. @type {Map<string, {bytes: number, info: Promise<Info>, ready: boolean}>} */
  #tokenizers = new Map();
  /** @type {Promise<void> | undefined} */
  #jinja;

  /**
   * @param {{connection: Connection, limits: Limits, slowness: number}} booted
   * @param {() => number} patience a factor on every time limit
   */
  constructor({ connection, limits, slowness }, patience) {
    this.#connection = connection;
    this.#slowness = slowness;
    this.#patience = patience;
    this.limits = limits;
  }

  /**
   * Other requests get their turn between the slices of a long one.
   * @param {string} operation
   * @param {object | string} keywords as they are, or already as JSON
   * @param {Work & Task & Partial<Pick<Request, "text" | "files" | "streams">>} [extras]
   * @returns {Promise<any>} null if the signal was aborted in time
   */
  async request(operation, keywords, extras = {}) {
    const { text, files = [], streams, characters = 0, tokenizerBytes = 0, signal } = extras;
    const forSize =
      characters * SECONDS_PER_CHARACTER + tokenizerBytes * SECONDS_PER_TOKENIZER_BYTE;
    // Work that was overtaken holds up newer work, so it gets no allowance for its size.
    const allowed = () =>
      (BASE_SECONDS + (signal?.aborted ? 0 : forSize)) * this.#slowness * this.#patience();
    const json = typeof keywords === "string" ? keywords : JSON.stringify(keywords);
    const send = (/** @type {Request} */ request) =>
      this.#connection.request(request, allowed, signal);
    let answer = await send({ operation, json, text, files, streams });
    while (answer instanceof Unfinished) {
      const { job, progress } = answer;
      extras.onProgress?.(progress);
      answer = await send({ operation: "resume", json: JSON.stringify({ job }), files: [] });
      if (signal?.aborted) {
        await this.request("cancel", { job });
        return null;
      }
    }
    return answer;
  }

  /** @param {string} id */
  holds(id) {
    return this.#tokenizers.get(id)?.ready ?? false;
  }

  /**
   * @param {string} id
   * @param {() => Promise<Bytes>} read gives the export, if the worker lacks it
   * @param {() => string[]} inUse the tokenizers that must not make way
   * @returns {Promise<Info>}
   */
  async load(id, read, inUse) {
    let held = this.#tokenizers.get(id);
    if (!held) {
      const bytes = await read();
      held = this.#tokenizers.get(id) ?? this.#admit(id, bytes, inUse());
    }
    this.#tokenizers.delete(id);
    this.#tokenizers.set(id, held);
    return held.info;
  }

  /** @param {Bytes} zip */
  loadJinja(zip) {
    this.#jinja ??= this.request("add_library", {}, { files: [["jinja", zip]] });
    return this.#jinja;
  }

  /**
   * @param {string} id
   * @param {Bytes} bytes
   * @param {string[]} inUse
   */
  #admit(id, bytes, inUse) {
    let total = [...this.#tokenizers.values()].reduce(
      (sum, held) => sum + held.bytes,
      bytes.length,
    );
    for (const [name, held] of this.#tokenizers) {
      if (total <= BUDGET_BYTES || inUse.includes(name)) continue;
      total -= held.bytes;
      this.#tokenizers.delete(name);
      // Should this end the worker, the load that follows reports it.
      this.request("unload", { name }).catch(() => {});
    }
    const info = this.request(
      "load",
      { name: id },
      { files: [[id, bytes]], tokenizerBytes: bytes.length },
    ).then(
      (loaded) => {
        held.ready = true;
        return loaded;
      },
      (error) => {
        this.#tokenizers.delete(id);
        throw error;
      },
    );
    const held = { bytes: bytes.length, info, ready: false };
    return held;
  }
}
