import { button } from "./controls.js";
import { el } from "./dom.js";

/** @import { Field } from "./field.js" */

// Past these, a browser takes seconds to fill a text box, and lags on each key.
const MOST_IN_BOX = 200_000;
const LONGEST_LINE = 20_000;
const PREVIEW = 2_000;

/** @param {string} text */
export function fitsInBox(text) {
  return (
    text.length <= MOST_IN_BOX && text.split("\n").every((line) => line.length <= LONGEST_LINE)
  );
}

/**
 * What a box shows of a text that does not fit.
 * @param {string} text
 */
export const previewOf = (text) => `${text.slice(0, PREVIEW)}…`;

/**
 * A box for code or data, which no browser corrects.
 * @param {Record<string, string | number>} attributes
 */
export function plainTextarea(attributes) {
  const uncorrected = { autocomplete: "off", autocapitalize: "off", autocorrect: "off" };
  return el("textarea", { spellcheck: "false", ...uncorrected, ...attributes });
}

/**
 * A tool's own text box. A long text, even a pasted one, goes into the field and past the box.
 * @param {Field<string>} field
 * @param {Record<string, string | number>} attributes of the textarea
 * @param {(text: string) => void} [onEdit] called after the visitor has changed the field
 */
export function textBox(field, attributes, onEdit) {
  const box = plainTextarea(attributes);
  /** @type {string | undefined} */
  let typed;
  const note = el(
    "p",
    { class: "notice", role: "status" },
    el("span", {}, "The box shows only the start of this long text. All of it is used."),
    button("Edit anyway", () => {
      show(field.value, true);
      box.focus();
    }),
  );

  /** @param {string} text */
  const show = (text, whole = fitsInBox(text)) => {
    typed = undefined;
    box.readOnly = !whole;
    box.value = whole ? text : previewOf(text);
    note.hidden = whole;
  };
  /** @param {string} text */
  const edit = (text) => {
    field.set(text);
    onEdit?.(text);
  };

  field.watch((text) => text === typed || show(text));
  box.addEventListener("input", () => {
    typed = box.value;
    edit(typed);
  });
  box.addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const { value, selectionStart: from, selectionEnd: to } = box;
    if (box.readOnly ? to - from < value.length : fitsInBox(pasted)) return;
    event.preventDefault();
    edit(value.slice(0, from) + pasted + value.slice(to));
  });
  return { element: el("div", { class: "stack" }, box, note), box };
}
