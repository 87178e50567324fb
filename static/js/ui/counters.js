import { el, fill } from "./dom.js";

/**
 * The large figures at the head of a result.
 * @param {...(string | [label: string, unit: string])} labels
 */
export function counters(...labels) {
  const figures = labels.map(() => el("dd", {}, "–"));
  const groups = labels.map((entry, at) => {
    const [label, unit] = [entry].flat();
    return el(
      "div",
      {},
      el("dt", {}, label),
      figures[at],
      unit && el("dd", { class: "unit" }, unit),
    );
  });
  return {
    element: el("dl", { class: "counters" }, groups),
    /** @param {(number | string)[] | null} values one for each label */
    show(values) {
      for (const [at, figure] of figures.entries()) showFigure(figure, values?.[at]);
    },
  };
}

/**
 * CSS draws the thousands separators, so that a script or a copy gets the plain number.
 * @param {Element} element
 * @param {number | string | undefined} value
 */
export function showFigure(element, value = "–") {
  if (element.textContent === String(value)) return;
  const [lead, ...groups] = Number.isInteger(value)
    ? String(value).split(/\B(?=(?:\d{3})+$)/)
    : [value];
  const thousands = groups.map((digits) => el("span", { class: "thousands" }, digits));
  fill(element, lead, thousands);
}
