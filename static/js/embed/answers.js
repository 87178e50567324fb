/** A figure's tokens and trace: from the docs build while those still fit, else from Python. */

import { Layout } from "../ui/tokens/layout.js";
import { withPrerendered } from "../ui/tokens/prerendered.js";

/**
 * @import { Task } from "../engine/types.js"
 * @import { Trace } from "../tools/explain/types.js"
 * @import { Describer } from "../ui/tokens/token-view.js"
 * @import { RemoteEngine } from "./remote-engine.js"
 * @import { Settings } from "./settings.js"
 */

let lastBox = 0;

export class Answers {
  #box = ++lastBox;
  #engine;
  /** The last layout of each lane, whose colours the next one keeps. @type {Layout[]} */
  #layouts = [];

  /** @param {RemoteEngine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * @param {Settings} settings
   * @returns {Describer}
   */
  describer({ built }) {
    return (built?.lanes ?? []).reduce(withPrerendered, /** @type {Describer} */ (this.#engine));
  }

  /**
   * Whether the tokens of `text` are known without Python.
   * @param {Settings} settings
   * @param {string} text
   */
  isBuilt({ built, tokenizers, options, tool }, text) {
    return (
      built?.lanes[0].tokens.text === text &&
      String(built.lanes.map((lane) => lane.tokenizer)) ===
        String(tokenizers.map(({ id }) => id)) &&
      JSON.stringify(built.options) === JSON.stringify(options) &&
      (tool !== "explain" || Boolean(built.trace))
    );
  }

  /**
   * @param {Settings} settings
   * @param {string} text
   * @param {Task} task
   */
  async layouts(settings, text, task) {
    const ids = settings.tokenizers.map(({ id }) => id);
    const all = this.isBuilt(settings, text)
      ? (settings.built?.lanes.map((lane) => lane.tokens) ?? [])
      : await this.#engine.encode(this.#box, ids, text, settings.options, task);
    this.#layouts = all.map((tokens, at) => new Layout(tokens, this.#layouts[at]));
    return this.#layouts;
  }

  /**
   * @param {Settings} settings
   * @param {string} text
   * @param {number} at
   * @param {Task} task
   * @returns {Promise<Trace>}
   */
  async trace(settings, text, at, task) {
    const { built, tokenizers, options } = settings;
    if (built?.trace && this.isBuilt(settings, text)) return built.trace;
    return this.#engine.tool("explain.trace", [tokenizers[0].id], { text, at, ...options }, task);
  }

  close() {
    this.#engine.close(this.#box);
  }
}
