/** An input that shows a defect or a change, and what comes of it. */

import { el } from "../ui/dom.js";
import { formatCodePoint } from "../ui/format.js";

/** @typedef {{text?: string, messages?: object[], result: string}} Example */

const UNSEEN = /(?! )[\p{C}\p{Z}]/gu;

/** @param {Example} example */
export function drawExample({ text, messages, result }) {
  const shown = text?.replace(UNSEEN, (it) => `⟨${formatCodePoint(it)}⟩`);
  const input = messages ? "A short chat" : shown && el("bdi", { class: "mono" }, shown);
  return el("span", { class: "evidence" }, input, " ", result);
}
