// The tokens of one text box, kept up as it is edited.

import { abortable, OVERTAKEN } from "./abort.js";
import { checkText, sortArguments } from "./arguments.js";

/** @import { Supervisor } from "./supervisor.js" */
/** @import { EncodeOptions, Entry, Result, Task } from "./types.js" */

let lastKey = 0;

export class Live {
  #key = ++lastKey;
  #work = new AbortController();
  #supervisor;
  #entry;
  #onScreen;

  /**
   * @param {Supervisor} supervisor
   * @param {(id: string) => Entry} entry
   * @param {boolean} onScreen
   */
  constructor(supervisor, entry, onScreen) {
    this.#onScreen = onScreen;
    this.#supervisor = supervisor;
    this.#entry = entry;
  }

  /**
   * @param {string} id
   * @param {string} text
   * @param {EncodeOptions} [options]
   * @param {Task} [task]
   * @returns {Promise<Result | null>} null when a newer call overtook this one
   */
  async encode(id, text, { addSpecialTokens = true, specialTokens } = {}, task = {}) {
    this.#work.abort(OVERTAKEN);
    this.#work = new AbortController();
    const signal = AbortSignal.any([this.#work.signal, task.signal ?? []].flat());
    const key = this.#key;
    const options = sortArguments({ addSpecialTokens, specialTokens }).keywords;
    const work = { characters: text.length, tokenizerBytes: this.#entry(id).file.bytes, signal };
    const tokens = this.#supervisor.run({
      tokenizers: [id],
      input: [id, text, JSON.stringify(options)],
      onScreen: this.#onScreen,
      signal,
      steps: async (session) => {
        checkText(text, session.limits);
        let columns = await session.request("edit", { key, name: id, options }, { text, ...work });
        // Other requests, and newer edits, get their turn between two slices.
        while (!columns && !signal.aborted) columns = await session.request("work", { key }, work);
        return columns && { text, ...columns };
      },
    });
    return abortable(tokens, signal).catch((error) => {
      if (signal.aborted && !task.signal?.aborted) return null;
      throw error;
    });
  }

  close() {
    this.#work.abort(OVERTAKEN);
    // If the worker ends first, the text has gone with it.
    this.#supervisor.session?.request("close", { key: this.#key }).catch(() => {});
  }
}
