// The core re-tokenizes only the blocks around an edit. This keeps the others and joins them all.

/** @import { TokenColumns } from "../engine/types.js" */
/** @typedef {{length: number, ids: Int32Array, starts: Int32Array, ends: Int32Array}} Block */

export class Columns {
  /** By their numbers. @type {Map<number, Block>} */
  #blocks = new Map();

  /**
   * @param {Int32Array} packed what `Bridge.work` returns: rows, each with its length in front
   * @returns {TokenColumns | undefined} three views of one buffer, once the text is finished
   */
  update(packed) {
    const rows = [];
    for (let at = 0; at < packed.length; at += 1 + packed[at]) {
      rows.push(packed.subarray(at + 1, at + 1 + packed[at]));
    }
    const [[number, length], ids, starts, ends, prefix, order, suffix] = rows;
    if (number !== undefined) this.#blocks.set(number, { length, ids, starts, ends });
    if (!order) return undefined;
    this.#blocks = new Map(
      Array.from(order, (n) => [n, /** @type {Block} */ (this.#blocks.get(n))]),
    );
    return join(prefix, [...this.#blocks.values()], suffix);
  }
}

/**
 * @param {Int32Array} prefix
 * @param {Block[]} blocks
 * @param {Int32Array} suffix
 * @returns {TokenColumns}
 */
function join(prefix, blocks, suffix) {
  const count = blocks.reduce(
    (sum, block) => sum + block.ids.length,
    prefix.length + suffix.length,
  );
  const all = new Int32Array(3 * count);
  const [ids, starts, ends] = [0, 1, 2].map((n) => all.subarray(n * count, (n + 1) * count));
  ids.set(prefix);
  let at = prefix.length;
  let characters = 0;
  for (const block of blocks) {
    ids.set(block.ids, at);
    starts.set(block.starts, at);
    ends.set(block.ends, at);
    shift(starts, ends, at, block.ids.length, characters);
    at += block.ids.length;
    characters += block.length;
  }
  ids.set(suffix, at);
  return { characters, ids, starts, ends };
}

/**
 * Apart, so that the browser optimizes it after the first blocks.
 * @type {(starts: Int32Array, ends: Int32Array, from: number, count: number, by: number) => void}
 */
const shift = (starts, ends, from, count, by) => {
  for (let at = from; at < from + count; at++) {
    starts[at] += by;
    ends[at] += by;
  }
};
