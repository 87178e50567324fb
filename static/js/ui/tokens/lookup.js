import { formatPiece } from "../format.js";

/** @import { Describer } from "./token-view.js" */

/** Answers at once with what is known of a token, and asks Python for the rest in one request. */
export class Lookup {
  /** @type {Set<number>} */
  #missing = new Set();
  #piecesMissing = false;
  #describer;
  #tokenizer;
  #onCorrection;

  /**
   * @param {Describer} describer
   * @param {string} tokenizer
   * @param {() => void} onCorrection an answer that was given has turned out to be a wrong guess
   */
  constructor(describer, tokenizer, onCorrection) {
    this.#describer = describer;
    this.#tokenizer = tokenizer;
    this.#onCorrection = onCorrection;
  }

  /** @param {number} id */
  kind(id) {
    return this.#describe(id)?.kind ?? "normal";
  }

  /** @param {number} id */
  piece(id) {
    const description = this.#describe(id);
    if (!description) this.#piecesMissing = true;
    return formatPiece(description?.piece ?? "…");
  }

  /** @param {number} id */
  #describe(id) {
    const description = this.#describer.described(this.#tokenizer, id);
    if (description) return description;
    if (!this.#missing.size) queueMicrotask(() => this.#fetch());
    this.#missing.add(id);
    return undefined;
  }

  async #fetch() {
    const ids = [...this.#missing];
    const piecesMissing = this.#piecesMissing;
    this.#missing.clear();
    this.#piecesMissing = false;
    // A failure is the engine's to report; the tokens are drawn already.
    const found = await this.#describer.describe(this.#tokenizer, ids).catch(() => null);
    if (found?.some(({ kind }) => piecesMissing || kind !== "normal")) this.#onCorrection();
  }
}
