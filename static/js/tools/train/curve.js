/** Tokens per word against merges. It is made of boxes, which a saved picture can trace. */

import { el, fill } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";

/** @import { Run } from "./types.js" */

const MOST_STAIRS = 120;

export function curve() {
  const marker = el("span", { class: "marker" });
  const plot = el("div", { class: "plot", role: "img" });
  const [top, end] = [el("span"), el("span")];
  const heldOutKey = el("span", { class: "key" }, el("span", { class: "held-out" }), "Held out");
  const element = el(
    "div",
    { class: "curve muted" },
    el("div", { class: "y-axis" }, top, el("span", {}, 0)),
    plot,
    el(
      "div",
      { class: "x-axis" },
      el("span", { class: "key" }, el("span", { class: "training" }), "Training"),
      heldOutKey,
      end,
    ),
  );
  let last = 0;

  return {
    element,
    /** @param {Run} run */
    show({ training, heldOut }) {
      const ceiling = Math.ceil(Math.max(training[0], heldOut[0] ?? 0));
      last = training.length - 1;
      const lines = [
        ...stairs(training, ceiling, "training"),
        ...stairs(heldOut, ceiling, "held-out"),
      ];
      fill(plot, lines, marker);
      fill(top, formatNumber(ceiling));
      fill(end, `${formatNumber(last)} merges`);
      heldOutKey.hidden = !heldOut.length;
      const [from, to] = [training[0], training[last]].map((value) => value.toFixed(2));
      plot.ariaLabel = `On the training text, tokens per word fall from ${from} to ${to}.`;
    },
    /** @param {number} now */
    mark(now) {
      marker.style.left = `${(100 * now) / (last || 1)}%`;
    },
  };
}

/**
 * @param {number[]} values
 * @param {number} ceiling
 * @param {string} kind
 */
function stairs(values, ceiling, kind) {
  const last = values.length - 1;
  const count = Math.min(last, MOST_STAIRS);
  /** @param {number} stair */
  const depth = (stair) => 1 - values[Math.round((stair * last) / count)] / ceiling;
  /** @param {number[]} shares left, top, width and height */
  const box = (...shares) => {
    const [left, top, width, height] = shares.map((share) => `${100 * share}%`);
    const element = el("span", { class: kind });
    Object.assign(element.style, { left, top, width, height });
    return element;
  };
  return Array.from({ length: count }, (_, stair) => [
    box(stair / count, depth(stair), 1 / count, 0),
    box((stair + 1) / count, depth(stair), 0, depth(stair + 1) - depth(stair)),
  ]).flat();
}
