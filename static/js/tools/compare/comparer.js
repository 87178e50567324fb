/** Gathers all that is shown of several tokenizers on one text. */

import { Layout } from "../../ui/tokens/layout.js";
import { PlaceFinder } from "./finder.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Live } from "../../engine/live.js"
 * @import { EncodeOptions, Task } from "../../engine/types.js"
 * @import { Loss } from "../../ui/lost-text.js"
 * @import { Chosen } from "./choice.js"
 * @import { Marks } from "./places.js"
 *
 * @typedef {Chosen & {layout?: Layout, loss?: Loss, error?: unknown}} Row
 *
 * @typedef {object} Comparison
 * @property {Row[]} rows
 * @property {Marks} [marks] where two or more have tokens
 * @property {boolean} [allMarked] the search has reached the end of the text
 */

// Work that takes longer shows what it has found so far, and then again at each interval.
const FIRST_MILLISECONDS = 120;
const INTERVAL_MILLISECONDS = 500;
// Lost text is measured on the whole text, so in a long one it waits for a pause in the typing.
const LONG_TEXT = 50_000;

export class Comparer {
  /** Each tokenizer's text in Python, and its last tokens. @type {Map<string, {live: Live, layout?: Layout}>} */
  #kept = new Map();
  #engine;
  #finder;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    this.#finder = new PlaceFinder(engine);
  }

  /**
   * @param {Chosen[]} chosen
   * @param {string} text
   * @param {EncodeOptions} options
   * @param {Required<Task> & {showPartial: (soFar: Comparison) => void}} task
   */
  async compare(chosen, text, options, { signal, showPartial }) {
    this.#keepOnly(chosen);
    /** @type {Comparison} */
    const found = { rows: chosen.map((one) => ({ ...one })) };
    const publish = () => {
      if (found.rows.some((row) => row.layout)) showPartial({ ...found });
      timer = setTimeout(publish, INTERVAL_MILLISECONDS);
    };
    let timer = setTimeout(publish, FIRST_MILLISECONDS);
    /**
     * One tokenizer's failure leaves the others standing.
     * @param {Row[]} rows
     * @param {(row: Row) => Promise<Partial<Row>>} ask
     */
    const addToEach = async (rows, ask) => {
      const failed = (/** @type {unknown} */ error) => ({ error, layout: undefined });
      await Promise.all(rows.map(async (row) => Object.assign(row, await ask(row).catch(failed))));
      signal.throwIfAborted();
    };

    try {
      await addToEach(found.rows, ({ id }) => this.#encode(id, text, options, signal));
      const layouts = found.rows.flatMap(({ layout }) => layout ?? []);
      if (layouts.length > 1) {
        found.marks = { cuts: { starts: [], ends: [] }, ids: { starts: [], ends: [] } };
        await this.#finder.find(layouts, found.marks, signal);
        found.allMarked = true;
      }
      if (text.length > LONG_TEXT) {
        showPartial({ ...found });
        clearTimeout(timer);
        await new Promise((resolve) => setTimeout(resolve, INTERVAL_MILLISECONDS));
      }
      await addToEach(
        found.rows.filter((row) => row.layout),
        async ({ id }) => ({
          loss: await this.#engine.tool("quality.lost", [id], { text }, { signal }),
        }),
      );
      return found;
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {Chosen[]} chosen */
  #keepOnly(chosen) {
    for (const [id, { live }] of this.#kept) {
      if (chosen.some((one) => one.id === id)) continue;
      live.close();
      this.#kept.delete(id);
    }
  }

  /**
   * @param {string} id
   * @param {string} text
   * @param {EncodeOptions} options
   * @param {AbortSignal} signal
   */
  async #encode(id, text, options, signal) {
    const kept = this.#kept.get(id) ?? { live: this.#engine.live({ onScreen: false }) };
    this.#kept.set(id, kept);
    const tokens = await kept.live.encode(id, text, options, { signal });
    if (tokens) kept.layout = new Layout(tokens, kept.layout);
    return { layout: kept.layout };
  }
}
