// The tokenizers that the visitor has added. Their files never leave the device.

import { readBlobs } from "./arguments.js";

/**
 * @import { Card, OwnStore, Source } from "./own-store.js"
 * @import { Supervisor } from "./supervisor.js"
 * @import { Bytes, Entry, Info } from "./types.js"
 */

const LONGEST_NAME = 100;

export class OwnTokenizers {
  #store;
  #supervisor;
  /** @type {Map<string, Card & {saved: boolean}>} */
  #cards = new Map();
  /** Kept on this side, so that they outlive a worker. @type {Map<string, Bytes>} */
  #exports = new Map();
  /** @type {Map<string, Source>} */
  #unsaved = new Map();

  /**
   * @param {OwnStore} store
   * @param {Supervisor} supervisor
   */
  constructor(store, supervisor) {
    this.#store = store;
    this.#supervisor = supervisor;
  }

  /** @returns {Entry[]} */
  list() {
    return [...this.#cards.values()].map(({ id, name, bytes, info, saved }) => {
      const file = { path: "", bytes, sha256: "" };
      return { id, name, file, info, proof: null, licences: [], own: true, saved };
    });
  }

  /** Lists those of earlier visits. Where storage is blocked, there are none. */
  async restore() {
    const cards = await this.#store.cards().catch(() => []);
    for (const card of cards) this.#cards.set(card.id, { ...card, saved: true });
  }

  /**
   * @param {string} id
   * @returns {Promise<Bytes>} its export
   */
  async read(id) {
    const known = this.#exports.get(id);
    if (known) return known;
    const bytes = await this.#ask("convert", await this.source(id));
    this.#exports.set(id, bytes);
    return bytes;
  }

  /** @param {string} id */
  async source(id) {
    const source = this.#unsaved.get(id) ?? (await this.#store.source(id).catch(() => undefined));
    if (source) return source;
    throw new Error("This tokenizer is no longer in the browser's storage. Add it again.");
  }

  /**
   * Lists and saves a tokenizer, provided that it loads. The same files give the same id.
   * @param {File[]} files
   * @param {{pattern?: string, name?: string, signal?: AbortSignal}} options
   * @param {string[]} taken the names of the site's tokenizers
   */
  async add(files, { pattern, name, signal }, taken) {
    const source = { files: await this.#contents(files), pattern };
    /** @type {{hash: string, name: string}} */
    const label = await this.#ask("label", { ...source, name }, signal);
    const id = `own-${label.hash}`;
    const bytes = await this.#ask("convert", source, signal);
    this.#exports.set(id, bytes);
    try {
      const info = await this.#load(id, signal);
      const names = [...taken, ...this.list().map((entry) => entry.name)];
      const fresh = { id, name: unused(label.name, names), added: Date.now() };
      const card = { ...fresh, ...this.#cards.get(id), bytes: bytes.length, info };
      const saved = await succeeds(this.#store.put(card, source));
      this.#cards.set(id, { ...card, saved });
      if (saved) this.#store.askToKeep();
      else this.#unsaved.set(id, source);
      return id;
    } finally {
      if (!this.#cards.has(id)) this.#exports.delete(id);
    }
  }

  /**
   * @param {string} id
   * @param {string} name a blank one changes nothing
   * @param {string[]} taken the names of the site's tokenizers
   */
  async rename(id, name, taken) {
    const card = this.#cards.get(id);
    if (!card || !name.trim()) return;
    const others = this.list().flatMap((entry) => (entry.id === id ? [] : entry.name));
    card.name = unused(name, [...taken, ...others]);
    if (card.saved) await succeeds(this.#store.put(card));
  }

  /**
   * A card holds what the release that stored it knew.
   * @param {string} id
   * @param {Info} info
   * @returns {boolean} whether that has changed
   */
  renew(id, info) {
    const card = this.#cards.get(id);
    if (!card || JSON.stringify(card.info) === JSON.stringify(info)) return false;
    card.info = info;
    if (card.saved) succeeds(this.#store.put(card));
    return true;
  }

  /** @param {string} id */
  async remove(id) {
    this.#cards.delete(id);
    this.#exports.delete(id);
    this.#unsaved.delete(id);
    await succeeds(this.#store.delete(id));
  }

  /** @param {File[]} files */
  async #contents(files) {
    if (!files.length) throw new Error("Choose a tokenizer.json or a .tiktoken file.");
    const twice = files.find(({ name }, at) => files.findIndex((one) => one.name === name) < at);
    if (twice) throw new Error(`Two files are named ${twice.name}. Add one tokenizer at a time.`);
    /** @type {[string, Blob][]} */
    const blobs = files.map((file) => [file.name, file]);
    const read = await this.#supervisor.run({
      tokenizers: [],
      steps: ({ limits }) => readBlobs(blobs, limits),
    });
    return (read ?? []).map(([name, { buffer }]) => ({ name, data: buffer }));
  }

  /**
   * @param {"label" | "convert"} operation
   * @param {Source & {name?: string}} source
   * @param {AbortSignal} [signal]
   */
  async #ask(operation, { files: contents, ...keywords }, signal) {
    /** @type {[string, Bytes][]} */
    const files = contents.map(({ name, data }) => [name, new Uint8Array(data)]);
    const tokenizerBytes = files.reduce((sum, [, { length }]) => sum + length, 0);
    const answer = await this.#supervisor.run({
      tokenizers: [],
      signal,
      steps: (session) => session.request(operation, keywords, { files, tokenizerBytes, signal }),
    });
    signal?.throwIfAborted();
    return answer;
  }

  /**
   * @param {string} id
   * @param {AbortSignal} [signal]
   */
  async #load(id, signal) {
    const steps = async (/** @type {unknown} */ _, /** @type {Info[]} */ [info]) => info;
    const info = await this.#supervisor.run({ tokenizers: [id], signal, steps });
    signal?.throwIfAborted();
    return /** @type {Info} */ (info);
  }
}

/** @param {Promise<unknown>} write */
const succeeds = (write) =>
  write.then(
    () => true,
    () => false,
  );

/**
 * Most files are called tokenizer.json.
 * @param {string} wanted
 * @param {string[]} taken
 */
function unused(wanted, taken) {
  const name = [...wanted.trim()].slice(0, LONGEST_NAME).join("");
  let free = name;
  for (let n = 2; taken.includes(free); n++) free = `${name} (${n})`;
  return free;
}
