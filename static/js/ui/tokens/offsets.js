/** Offsets count code points; JavaScript strings count UTF-16 units. */

/**
 * The first index below `length` at which `reached` holds, or `length`. Once true it must stay so.
 * @param {number} length
 * @param {(index: number) => boolean} reached
 */
export function firstIndex(length, reached) {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Offsets {
  /** Where each surrogate pair starts, in units. */
  #pairs;

  /**
   * @param {string} text
   * @param {number} characters its length in code points
   */
  constructor(text, characters) {
    const pairs = new Int32Array(text.length - characters);
    for (let unit = 0, found = 0; found < pairs.length && unit < text.length; unit++) {
      if ((text.codePointAt(unit) ?? 0) > 0xffff) pairs[found++] = unit++;
    }
    this.#pairs = pairs;
  }

  /** @param {number} point */
  toUnit(point) {
    const pairs = this.#pairs;
    return point + firstIndex(pairs.length, (index) => pairs[index] - index >= point);
  }

  /** @param {number} unit */
  toPoint(unit) {
    const pairs = this.#pairs;
    return unit - firstIndex(pairs.length, (index) => pairs[index] >= unit);
  }
}
