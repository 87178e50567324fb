import { bind, button } from "../../ui/controls.js";
import { el, fill, find } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Layout } from "../../ui/tokens/layout.js"
 * @import { Look } from "../../ui/tokens/token-view.js"
 * @import { Answer } from "./index.js"
 */

const RIGHT_TO_LEFT = /^[^\p{L}\p{N}]*[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}]/u;

/**
 * The indexes of the tokens that a limit drops. As in truncation, the template's tokens stay.
 * @param {Layout} layout
 * @param {number} limit 0 for none
 */
function cutAt({ tokens, textStart, textEnd }, limit) {
  const excess = tokens.ids.length - limit;
  if (limit <= 0 || excess <= 0) return null;
  return { from: Math.max(textStart, textEnd - excess), to: textEnd, excess };
}

/**
 * @param {Layout} layout
 * @param {number} limit
 * @returns {NonNullable<Look["classify"]>}
 */
export function limitMarker(layout, limit) {
  const cut = cutAt(layout, limit);
  return ({ first, count }) => {
    if (!cut || first + count <= cut.from || first >= cut.to) return "";
    if (first > cut.from) return "over-limit";
    const start = layout.offsets.toUnit(layout.tokens.starts[first]);
    const leftwards = RIGHT_TO_LEFT.test(layout.tokens.text.slice(start, start + 20));
    return `over-limit first-over-limit${leftwards ? " right-to-left" : ""}`;
  };
}

/**
 * @param {Field<Answer | null>} answer
 * @param {Field<number>} limit
 * @param {(index: number) => void} reveal
 */
export function mountLimit(answer, limit, reveal) {
  bind(find("#limit", HTMLInputElement), limit);
  const verdict = find("#limit-verdict");
  const update = () => {
    const layout = answer.value?.layout;
    if (!layout || limit.value <= 0) return fill(verdict);
    const cut = cutAt(layout, limit.value);
    if (!cut) {
      return fill(
        verdict,
        `Fits, with ${formatNumber(limit.value - layout.tokens.ids.length)} to spare`,
      );
    }
    const kept = plural(layout.tokens.starts[cut.from] ?? 0, "character");
    fill(
      verdict,
      el("span", { class: "over" }, `${plural(cut.excess, "token")} over: cut after ${kept}`),
      button("Show", () => reveal(cut.from)),
    );
  };
  answer.watch(update);
  limit.onChange(update);
}
