import { el } from "./dom.js";

/**
 * The large figures at the head of a result.
 * @param {...string} labels
 */
export function counters(...labels) {
  const figures = labels.map(() => el("dd", {}, "–"));
  const pairs = labels.map((label, at) => el("div", {}, el("dt", {}, label), figures[at]));
  return {
    element: el("dl", { class: "counters" }, pairs),
    /** @param {(number | string)[] | null} values one for each label */
    show(values) {
      for (const [at, figure] of figures.entries()) figure.textContent = `${values?.[at] ?? "–"}`;
    },
  };
}
