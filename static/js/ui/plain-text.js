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
  // Only a part is drawn, but "select all" and "copy" must give the whole.
  viewport.addEventListener("keydown", (event) => {
    if (event.key !== "a" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    getSelection()?.selectAllChildren(viewport);
  });
  viewport.addEventListener("copy", (event) => {
    if (getSelection()?.anchorNode !== viewport) return;
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  });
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
