/** The loss mask in words. */

import { el } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";

/** @import { Mask } from "./types.js" */

const DERIVED =
  "Derived by tokplay: the template has no {% generation %} tag, so transformers gives all zeros.";
const MARKED = "As the template's {% generation %} tags mark it.";

/** @param {Mask} mask */
export function describeMask({ trained, derived, ends = [], refusal }) {
  if (!trained) return [el("p", {}, refusal)];
  const count = trained.reduce((sum, bit) => sum + bit, 0);
  const share = `${formatNumber(count)} of ${plural(trained.length, "token")} trained on.`;
  const title = el("strong", {}, derived ? "Loss mask (derived): " : "Loss mask: ");
  return [
    el("p", {}, title, share, derived && !count && " The chat has no assistant turn to train on."),
    ...ends.map((end) => describeEnd(end, ends.length > 1)),
    el("p", { class: "muted hint" }, derived ? DERIVED : MARKED),
  ];
}

/**
 * @param {NonNullable<Mask["ends"]>[number]} end
 * @param {boolean} several whether other turns end otherwise
 */
function describeEnd({ state, token, messages }, several) {
  if (state === "missing") {
    const text = `No end-of-turn token closes ${messages}, so the model may not learn to stop.`;
    return el("p", { class: "warning" }, text);
  }
  const subject = ["The end-of-turn token ", el("code", {}, token), several && ` of ${messages}`];
  return state === "trained"
    ? el("p", {}, subject, " is trained on.")
    : el(
        "p",
        { class: "warning" },
        subject,
        " is not trained on, so the model may not learn to stop.",
      );
}
