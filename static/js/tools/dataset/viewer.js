/** One row as the model is fed it. It opens here, so the work in other tabs stays as it is. */

import { button } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { formatNumber, plural } from "../../ui/format.js";
import { notice } from "./account.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Counted } from "./types.js"
 *
 * @typedef {object} Sequence
 * @property {number} tokens
 * @property {number | null} trained
 * @property {string[]} warnings
 * @property {{text: string, trained?: boolean, cut?: boolean}[]} stretches
 *
 * @typedef {{place: string, sequences: Sequence[], more: number}} OpenRow
 */

const NONE = -1;

/**
 * @param {Context} context
 * @param {Result<Counted>} count
 * @param {Field<number>} limit
 */
export function mountViewer({ engine, result }, count, limit) {
  const chosen = new Field(NONE);
  count.onChange(() => count.value || chosen.set(NONE));
  /** @type {Result<OpenRow>} */
  const row = result({
    label: "Reading the row",
    inputs: [count, chosen, limit],
    ask: (task) => {
      if (chosen.value === NONE) return null;
      const { request, ids, summaries } = /** @type {Counted} */ (count.value);
      const own = Math.max(limit.value, 0) || (summaries[0].limit ?? 0);
      const args = { ...request, number: chosen.value, limit: own };
      return engine.tool("dataset.open_row", [ids[0]], args, { ...task, jinja: true });
    },
  });

  /** @type {Element | null} */
  let opener = null;
  const close = () => {
    chosen.set(NONE);
    if (opener instanceof HTMLElement) opener.focus();
  };
  const title = el("h3", { class: "heading", id: "dataset-row-title" });
  const body = el("div", { class: "stack" });
  const element = el(
    "section",
    { class: "card stack viewer", id: "dataset-row", tabindex: -1, "aria-labelledby": title.id },
    el("div", { class: "row list-head" }, title, button("Close", close)),
    row.feedback.element,
    body,
  );
  element.addEventListener("keydown", (event) => event.key === "Escape" && close());
  chosen.watch((number) => {
    element.hidden = number === NONE;
  });
  row.watch((value) => {
    title.textContent = value?.place ?? "Row";
    const more = value?.more ? el("p", {}, `And ${plural(value.more, "more text")}.`) : null;
    fill(body, value?.sequences.map(drawSequence), more);
    for (const text of body.querySelectorAll(".fed")) {
      const first = text.querySelector("mark, s");
      if (first instanceof HTMLElement) text.scrollTop = first.offsetTop - text.clientHeight / 2;
    }
    if (value && element === document.activeElement) element.scrollIntoView({ block: "nearest" });
  });

  return {
    element,
    /** @param {number} number */
    open(number) {
      opener = document.activeElement;
      chosen.set(number);
      element.focus();
    },
  };
}

/** @param {Sequence} sequence */
function drawSequence({ tokens, trained, warnings, stretches }) {
  const isPartly = trained !== null && trained < tokens;
  const facts = [
    `${plural(tokens, "token")}.`,
    isPartly && ` Trained on ${formatNumber(trained)}, which are highlighted.`,
    stretches.some(({ cut }) => cut) && " Truncation cuts those that are struck out.",
  ];
  const parts = stretches.map(({ text, trained, cut }) => {
    const part = isPartly && trained ? el("mark", {}, text) : text;
    return cut ? el("s", {}, part) : part;
  });
  return el(
    "div",
    { class: "stack account" },
    el("p", {}, facts),
    warnings.map(notice),
    el("div", { class: "fed mono", dir: "auto", tabindex: 0 }, parts),
  );
}
