// The tokenizers on offer: the site's, and those that the visitor added.

/** @import { Bytes, Entry, Info, SiteFile } from "./types.js" */

export class Shelf {
  #entries;
  #fetch;
  /** Kept on this side, so that they outlive a worker. @type {Map<string, Bytes>} */
  #ownExports = new Map();
  #added = 0;

  /**
   * @param {Entry[]} entries
   * @param {(file: SiteFile) => Promise<Bytes>} fetch
   */
  constructor(entries, fetch) {
    this.#entries = new Map(entries.map((entry) => [entry.id, entry]));
    this.#fetch = fetch;
  }

  list() {
    return [...this.#entries.values()];
  }

  /** @param {string} id */
  entry(id) {
    const entry = this.#entries.get(id);
    if (entry) return entry;
    const known = [...this.#entries.keys()].join(", ");
    throw new Error(`This site has no tokenizer "${id}". Choose one of: ${known}.`);
  }

  /** @param {string} id */
  async read(id) {
    return this.#ownExports.get(id) ?? this.#fetch(this.entry(id).file);
  }

  /**
   * Lists a visitor's tokenizer, provided that it loads.
   * @param {string} name
   * @param {Bytes} bytes its export
   * @param {(id: string) => Promise<Info>} load
   */
  async add(name, bytes, load) {
    let id;
    do id = `own-${++this.#added}`;
    while (this.#entries.has(id));
    this.#ownExports.set(id, bytes);
    try {
      const info = await load(id);
      const file = { path: "", bytes: bytes.length, sha256: "" };
      const entry = { id, name: this.#unused(name), file, info, proof: null, licences: [] };
      this.#entries.set(id, { ...entry, own: true });
      return id;
    } catch (error) {
      this.#ownExports.delete(id);
      throw error;
    }
  }

  /**
   * Most files are called tokenizer.json.
   * @param {string} name
   */
  #unused(name) {
    const taken = new Set(this.list().map((entry) => entry.name));
    let unused = name;
    for (let n = 2; taken.has(unused); n++) unused = `${name} (${n})`;
    return unused;
  }
}
