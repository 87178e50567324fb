/** "Save as image". Only this file loads with a tab; the rest is fetched on first use. */

import { button } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { onFocusLeaving } from "../ui/folds.js";

/**
 * @import { Shared } from "../shell/tools.js"
 *
 * @typedef {object} Picture
 * @property {HTMLElement} element drawn as it looks, less its controls and `[data-not-pictured]`
 * @property {string} name of the file, without an extension
 * @property {string} caption a line above the picture
 *
 * @typedef {"png" | "svg"} Format
 */

const NOT_DOWNLOADED = "Saving images could not be loaded. Check your connection, then reload.";
const GAP = 4;

/**
 * @param {Pick<Shared, "engine" | "tokenizer">} context
 * @param {() => Picture} getPicture
 * @returns {{element: HTMLElement, enable: (enabled: boolean) => void}}
 */
export function saveImageButton({ engine, tokenizer }, getPicture) {
  const feedback = new Feedback(engine);
  let saving = false;
  /** @param {Format} format */
  const save = async (format) => {
    if (saving) return;
    saving = true;
    await feedback.run("Drawing", async () => {
      const { savePicture } = await import("./save.js").catch(() => {
        throw new Error(NOT_DOWNLOADED);
      });
      if (!opener.disabled) await savePicture(getPicture(), format, engine, tokenizer.value);
      close();
    });
    saving = false;
  };

  const formats = [button("PNG", () => save("png")), button("SVG", () => save("svg"))];
  const menu = el(
    "div",
    { class: "card", popover: "auto", role: "group", "aria-label": "Image format" },
    el("div", { class: "row" }, formats, feedback.element),
  );
  const opener = el("button", { type: "button", class: "button" }, "Save as image");
  const close = () => menu.matches(":popover-open") && menu.hidePopover();
  opener.popoverTargetElement = menu;
  menu.addEventListener("beforetoggle", () => {
    feedback.clear();
    placeBy(menu, opener);
  });
  const element = el("span", { class: "save-image", "data-not-pictured": true }, opener, menu);
  onFocusLeaving(element, close);
  return {
    element,
    enable: (enabled) => {
      opener.disabled = !enabled;
      if (!enabled) close();
    },
  };
}

/**
 * Under the button, and towards the middle of the window.
 * @param {HTMLElement} menu
 * @param {HTMLElement} opener
 */
function placeBy(menu, opener) {
  const { left, right, bottom } = opener.getBoundingClientRect();
  const onLeft = left + right < innerWidth;
  Object.assign(menu.style, {
    position: "absolute",
    inset: "auto",
    top: `${scrollY + bottom + GAP}px`,
    left: `${scrollX + (onLeft ? left : right)}px`,
    translate: onLeft ? "none" : "-100%",
    width: "max-content",
    maxWidth: "min(280px, 50vw)",
    boxShadow: "0 4px 14px #0004",
    margin: "0",
    padding: "6px",
    color: "inherit",
  });
}
