// The tokens of one text box, kept up as it is edited.

import { checkText, sortArguments } from "./arguments.js";
import { Latest } from "./latest.js";

/** @import { Supervisor } from "./supervisor.js" */
/** @import { EncodeOptions, Entry, Result } from "./types.js" */

let lastKey = 0;

export class Live {
  #key = ++lastKey;
  #latest = new Latest();
  #supervisor;
  #entry;

  /**
   * @param {Supervisor} supervisor
   * @param {(id: string) => Entry} entry
   */
  constructor(supervisor, entry) {
    this.#supervisor = supervisor;
    this.#entry = entry;
  }

  /**
   * @param {string} id
   * @param {string} text
   * @param {EncodeOptions} [options]
   * @returns {Promise<Result | null>} null when a newer call overtook this one
   */
  encode(id, text, { addSpecialTokens = true, specialTokens } = {}) {
    const key = this.#key;
    const options = sortArguments({ addSpecialTokens, specialTokens }).keywords;
    return this.#latest.run(async (signal) => {
      const work = { characters: text.length, tokenizerBytes: this.#entry(id).file.bytes, signal };
      return this.#supervisor.run({
        tokenizers: [id],
        input: [id, text, JSON.stringify(options)],
        onScreen: true,
        signal,
        steps: async (session) => {
          checkText(text, session.limits);
          let columns = await session.request(
            "edit",
            { key, name: id, options },
            { text, ...work },
          );
          // Other requests, and newer edits, get their turn between two slices.
          while (!columns && !signal.aborted)
            columns = await session.request("work", { key }, work);
          return columns && { text, ...columns };
        },
      });
    });
  }

  close() {
    this.#latest.cancel();
    // If the worker ends first, the text has gone with it.
    this.#supervisor.session?.request("close", { key: this.#key }).catch(() => {});
  }
}
