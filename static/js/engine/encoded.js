// The result of `window.tokplay.encode`, from what tokplay_core/page/encode.py packs.

/** @import { Bytes } from "./types.js" */

/**
 * @param {Bytes} bytes
 * @param {boolean} [details]
 */
export function unpackEncoded(bytes, details) {
  const [count] = new Int32Array(bytes.buffer, 0, 1);
  const columns = Array.from(
    { length: details ? 7 : 3 },
    (_, n) => new Int32Array(bytes.buffer, 4 * (1 + n * count), count),
  );
  const [column, starts, ends, words, types, sequences, special] = columns;
  /** @type {[number[], string[], Record<number, string>]} */
  const [distinct, strings, spellings] = JSON.parse(
    new TextDecoder().decode(bytes.subarray(4 * (1 + columns.length * count))),
  );
  const stringOf = new Map(distinct.map((id, n) => [id, strings[n]]));
  const [ids, tokens, offsets] = [0, 1, 2].map(() => new Array(count));
  for (let n = 0; n < count; n++) {
    ids[n] = column[n];
    tokens[n] = stringOf.get(column[n]);
    offsets[n] = [starts[n], ends[n]];
  }
  Object.assign(tokens, spellings);
  if (!details) return { ids, tokens, offsets };
  return {
    ids,
    tokens,
    offsets,
    type_ids: Array.from(types),
    word_ids: Array.from(words, orNull),
    sequence_ids: Array.from(sequences, orNull),
    special_tokens_mask: Array.from(special),
  };
}

/** @param {number} value */
const orNull = (value) => (value < 0 ? null : value);
