/**
 * @import { Description } from "../../engine/types.js"
 * @import { Tokens } from "./layout.js"
 * @import { Describer } from "./token-view.js"
 *
 * @typedef {object} Prerendered What `Prerendered.data` holds in builder/tokplay/site/prerender.py.
 * @property {string} tokenizer
 * @property {Tokens} tokens
 * @property {Record<number, Description>} descriptions
 */

/**
 * A describer that knows the build's tokens before Python has started.
 * @param {Describer} engine
 * @param {Prerendered} prerendered
 * @returns {Describer}
 */
export function withPrerendered(engine, { tokenizer, descriptions }) {
  return {
    described: (name, id) => (name === tokenizer && descriptions[id]) || engine.described(name, id),
    describe: (name, ids) => engine.describe(name, ids),
  };
}
