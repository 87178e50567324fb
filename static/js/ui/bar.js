import { el } from "./dom.js";

/**
 * A bar of a chart. It is hidden from screen readers, so its number must stand beside it.
 * @param {number} fraction of the room that it has
 */
export function bar(fraction) {
  const element = el("span", { class: "chart-bar", "aria-hidden": "true" });
  element.style.width = `${100 * fraction || 0}%`;
  return element;
}
