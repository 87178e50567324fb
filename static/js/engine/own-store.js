// A visitor's tokenizers in IndexedDB. It holds their original files, never our export, whose
// format may change with any release.

/**
 * @import { Entry } from "./types.js"
 *
 * @typedef {{files: {name: string, data: ArrayBuffer}[], pattern?: string}} Source
 * @typedef {object} Card What the list shows of a tokenizer before it is loaded.
 * @property {string} id holds the hash of its source
 * @property {string} name
 * @property {number} added when, in milliseconds
 * @property {number} bytes the size of its export
 * @property {Entry["info"]} info
 */

const STORES = ["cards", "sources"];

export class OwnStore {
  #name;

  /** @param {string} site several sites can share one origin */
  constructor(site) {
    this.#name = `tokplay:${site}`;
  }

  /** @returns {Promise<Card[]>} oldest first */
  async cards() {
    /** @type {Card[]} */
    const cards = await this.#transact("readonly", (cards) => cards.getAll());
    return cards.sort((a, b) => a.added - b.added);
  }

  /**
   * @param {string} id
   * @returns {Promise<Source | undefined>}
   */
  source(id) {
    return this.#transact("readonly", (_, sources) => sources.get(id));
  }

  /**
   * @param {Card} card
   * @param {Source} [source] left out when only the card has changed
   */
  put(card, source) {
    return this.#transact("readwrite", (cards, sources) => {
      if (source) sources.put(source, card.id);
      return cards.put(card, card.id);
    });
  }

  /** Unless it agrees, a browser that is short of space may clear the store. */
  askToKeep() {
    navigator.storage?.persist?.().catch(() => {});
  }

  /** @param {string} id */
  delete(id) {
    return this.#transact("readwrite", (cards, sources) => {
      sources.delete(id);
      return cards.delete(id);
    });
  }

  /**
   * @param {IDBTransactionMode} mode
   * @param {(cards: IDBObjectStore, sources: IDBObjectStore) => IDBRequest} ask
   * @returns {Promise<any>} rejects if storage is blocked or full
   */
  async #transact(mode, ask) {
    /** @type {IDBDatabase} */
    const database = await new Promise((resolve, reject) => {
      const opening = indexedDB.open(this.#name, 1);
      opening.onupgradeneeded = () => {
        for (const name of STORES) opening.result.createObjectStore(name);
      };
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
    });
    return new Promise((resolve, reject) => {
      const transaction = database.transaction(STORES, mode);
      const [cards, sources] = STORES.map((name) => transaction.objectStore(name));
      const request = ask(cards, sources);
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    }).finally(() => database.close());
  }
}
