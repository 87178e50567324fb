import { button } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Entry } from "../../engine/types.js"
 */

const LONGEST_NAME = 80;

/**
 * The picker's row for a visitor's own tokenizer, which can be renamed and removed in place.
 * @param {Engine} engine
 * @param {Entry} entry
 * @param {HTMLElement} option the button that chooses it
 */
export function ownRow(engine, { id, name }, option) {
  const row = el("li");
  /**
   * @param {string} label
   * @param {() => void} onclick
   */
  const action = (label, onclick) =>
    el(
      "button",
      { type: "button", class: "quiet", "aria-label": `${label} ${name}`, onclick },
      label,
    );
  const rest = () => fill(row, option, action("Rename", rename), action("Remove", confirmRemoval));
  const cancel = () => {
    rest();
    option.focus();
  };

  function rename() {
    const attributes = { "aria-label": "Name", required: true, maxlength: LONGEST_NAME };
    const box = el("input", { type: "text", value: name, pattern: ".*\\S.*", ...attributes });
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      engine.renameOwn(id, box.value.trim());
    };
    const save = el("button", { class: "button primary" }, "Save");
    fill(row, el("form", { onsubmit }, box, save, button("Cancel", cancel)));
    box.focus();
    box.select();
  }

  // "Keep" takes the place of the button just pressed, so that a double click removes nothing.
  function confirmRemoval() {
    const question = el("span", { class: "question" }, "Remove it from this browser?");
    const keep = button("Keep it", cancel);
    fill(
      row,
      question,
      button("Remove", () => engine.removeOwn(id)),
      keep,
    );
    keep.focus();
  }

  return rest();
}
