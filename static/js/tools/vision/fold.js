import { firstIndex } from "../../ui/tokens/offsets.js";

/**
 * @import { Tokens } from "../../ui/tokens/layout.js"
 * @import { Marks } from "../../ui/tokens/token-pane.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 */

/**
 * Draw each image's tokens as one. In the text they share the whole path; as chips, the first
 * stands for the rest.
 * @param {Tokens} tokens
 * @param {TokenRange[]} images
 * @returns {{tokens: Tokens, marks: Marks}}
 */
export function fold(tokens, images) {
  const starts = Int32Array.from(tokens.starts);
  const ends = Int32Array.from(tokens.ends);
  for (const { first, count } of images) {
    const [from, to] = [tokens.ends[first - 1], tokens.starts[first + count]];
    if (from === to) continue; // With no path, the padding is drawn as one already.
    starts.fill(from, first, first + count);
    ends.fill(to, first, first + count);
  }
  /** @param {number} index */
  const imageAt = (index) => {
    const after = firstIndex(images.length, (at) => images[at].first > index);
    const image = images[after - 1];
    return image && index < image.first + image.count ? image : undefined;
  };
  /** @type {Marks} */
  const marks = {
    classify: ({ first }) => {
      const image = imageAt(first);
      if (!image) return "";
      return first === image.first ? "image-span" : "folded";
    },
    widen: (range) => imageAt(range.first) ?? range,
  };
  return { tokens: { ...tokens, starts, ends }, marks };
}
