/** `<details>` elements that hide what a newcomer does not need. */

/** @import { Field } from "./field.js" */

/**
 * Open a fold when an option in it comes into effect, as by a link, so that none acts unseen.
 * @param {HTMLDetailsElement} fold
 * @param {Field<any>[]} fields
 * @param {() => unknown} inEffect
 */
export function unfoldWhen(fold, fields, inEffect) {
  for (const field of fields) {
    field.watch(() => {
      if (!fold.open && inEffect()) fold.open = true;
    });
  }
}

/**
 * Close on Escape, and when a click or the focus goes elsewhere.
 * @param {HTMLDetailsElement} menu
 */
export function closesLikeMenu(menu) {
  document.addEventListener("click", (event) => {
    if (menu.open && !event.composedPath().includes(menu)) menu.open = false;
  });
  onFocusLeaving(menu, () => {
    menu.open = false;
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
}

/**
 * Not when the focus goes nowhere, as it does on a click on plain text, or on a button in Safari.
 * @param {HTMLElement} element
 * @param {() => void} close
 */
export function onFocusLeaving(element, close) {
  element.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget instanceof Node && !element.contains(relatedTarget)) close();
  });
}
