/** How many tints go round. css/tokens.css has one more, to spare. */
export const TINTS = 6;

/**
 * A tint for each token, unlike its neighbours'. Tokens before and after an edit keep theirs, so
 * typing neither ripples through the colours nor makes the browser restyle them.
 * @param {ArrayLike<number>} ids
 * @param {ArrayLike<number>} [oldIds]
 * @param {Uint8Array} [oldTints]
 */
export function assignTints(ids, oldIds = [], oldTints = new Uint8Array()) {
  const most = Math.min(ids.length, oldIds.length);
  let head = 0;
  while (head < most && ids[head] === oldIds[head]) head += 1;
  let tail = 0;
  // One token is left between the two, whose tint can differ from both.
  const longestTail = Math.min(oldIds.length - head, ids.length - head - 1);
  while (tail < longestTail && ids[ids.length - 1 - tail] === oldIds[oldIds.length - 1 - tail]) {
    tail += 1;
  }

  const tints = new Uint8Array(ids.length);
  const end = ids.length - tail;
  tints.set(oldTints.subarray(0, head));
  tints.set(oldTints.subarray(oldTints.length - tail), end);
  for (let index = Math.max(head, 1); index < end; index++) {
    tints[index] = (tints[index - 1] + 1) % TINTS;
  }
  if (tail && tints[end - 1] === tints[end]) tints[end - 1] = (tints[end] + 1) % TINTS;
  return tints;
}
