import { el, fill } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Lay a panel out around the main text box.
 * @param {HTMLElement} panel
 * @param {Child[]} beside
 * @param {HTMLElement} below takes the full width
 */
export function fillAroundInput(panel, beside, below) {
  panel.classList.add("around-input");
  fill(panel, el("div", { class: "stack" }, beside), below);
}
