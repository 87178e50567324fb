import { announce } from "./announce.js";
import { el } from "./dom.js";

const FLASH_MILLISECONDS = 1500;

/** @type {WeakMap<HTMLElement, number>} */
const flashTimers = new WeakMap();

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http:// has no navigator.clipboard, but still has the old command.
    /** @param {ClipboardEvent} event */
    const supply = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}

/**
 * Show a word on a button for a moment, without changing its size.
 * @param {HTMLElement} button
 * @param {string} word
 */
export function flash(button, word) {
  button.dataset.flash = word;
  announce(word);
  clearTimeout(flashTimers.get(button));
  const timer = setTimeout(() => delete button.dataset.flash, FLASH_MILLISECONDS);
  flashTimers.set(button, timer);
}

/**
 * A button that copies from a result's current answer.
 * @template Value
 * @param {import("./result.js").Result<Value>} result
 * @param {string | HTMLButtonElement} label or a button of the template
 * @param {(value: Value) => string} toText
 */
export function copyResultButton(result, label, toText) {
  const button =
    typeof label === "string" ? el("button", { type: "button", class: "button" }, label) : label;
  return result.onClick(button, async (value) => {
    flash(button, (await copyText(toText(value))) ? "Copied" : "Blocked");
  });
}
