import { el } from "./dom.js";

const region = el("div", { class: "visually-hidden", id: "announcer", "aria-live": "polite" });
document.querySelector("main")?.append(region);
let timer = 0;

/**
 * Tell a screen reader something. A later message replaces one that is still waiting.
 * @param {string} message
 * @param {number} [delay] in milliseconds
 */
export function announce(message, delay = 0) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    region.textContent = message;
  }, delay);
}
