import { el } from "./dom.js";
import { cutIntoBlocks } from "./tokens/blocks.js";
import { VirtualList } from "./virtual-list.js";

/**
 * Shows a text of any length, drawing only what is in view.
 * @param {HTMLElement} viewport
 * @returns {(text: string) => void}
 */
export function plainTextView(viewport) {
  let text = "";
  let cuts = [0];
  const list = new VirtualList(viewport, (block) =>
    el("div", {}, text.slice(cuts[block], cuts[block + 1])),
  );
  return (next) => {
    text = next;
    cuts = cutIntoBlocks(text);
    list.show(cuts.length - 1);
  };
}

/** @param {string} label for screen readers */
export function plainTextCard(label) {
  const attributes = { class: "card plain-text", role: "group", "aria-label": label, tabindex: 0 };
  const element = el("div", attributes);
  return { element, show: plainTextView(element) };
}
