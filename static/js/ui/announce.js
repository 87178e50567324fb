import { el } from "./dom.js";

const PAUSE_MILLISECONDS = 800;

const region = el("div", { class: "visually-hidden", id: "announcer", "aria-live": "polite" });
let timer = 0;

/** @param {Element} parent */
export const mountAnnouncer = (parent) => parent.append(region);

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

/**
 * For a result that changes with each keystroke.
 * @param {string} message
 */
export function announceAtPause(message) {
  announce(message, PAUSE_MILLISECONDS);
}
