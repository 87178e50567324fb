// The core re-tokenizes only the blocks around an edit. This keeps the others and joins them all.

/** @import { TokenColumns } from "../engine/types.js" */
/** @typedef {{length: number, ids: Int32Array, starts: Int32Array, ends: Int32Array}} Block */

export class Columns {
  /** @type {Block[]} */
  #blocks = [];

  /**
   * @param {Int32Array} packed what `Bridge.work` returns
   * @returns {TokenColumns} three views of one buffer
   */
  update(packed) {
    let at = 0;
    const next = () => packed[at++];
    const take = (/** @type {number} */ count) => {
      at += count;
      return packed.subarray(at - count, at);
    };
    const [head, tail] = [next(), next()];
    const [prefix, suffix] = [take(next()), take(next())];
    const blocks = this.#blocks.slice(0, head);
    while (at < packed.length) {
      const [length, count] = [next(), next()];
      blocks.push({ length, ids: take(count), starts: take(count), ends: take(count) });
    }
    this.#blocks = blocks.concat(this.#blocks.slice(this.#blocks.length - tail));
    return join(prefix, this.#blocks, suffix);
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

/** @type {(starts: Int32Array, ends: Int32Array, from: number, count: number, by: number) => void} */
const shift = (starts, ends, from, count, by) => {
  for (let at = from; at < from + count; at++) {
    starts[at] += by;
    ends[at] += by;
  }
};
