/** The one text box: the main one and every tab's own. */

import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { fileButton, fileHandling, onTextDrop } from "./files.js";
import { workHistory } from "./history.js";

/** @import { Field } from "./field.js" */

// Past these, a browser takes seconds to fill a text box, and lags on each key.
const MOST_IN_BOX = 200_000;
const LONGEST_LINE = 20_000;
const PREVIEW = 2_000;

const SHOWS_START = "The box shows only the start of this long text. All of it is counted.";
const HAS_RETURNS = "This text has CR or CRLF line ends. They are kept until you edit it.";
const LOST_RETURNS =
  "The text box turned CRLF line ends into LF, which can change the count. " +
  "To keep them, open the text as a file.";

/** @type {WeakMap<Field<any>, HTMLTextAreaElement>} */
const boxes = new WeakMap();

/** @param {Field<any>} field */
export const boxOf = (field) => boxes.get(field);

/** @param {string} text */
export function fitsInBox(text) {
  return (
    text.length <= MOST_IN_BOX && text.split("\n").every((line) => line.length <= LONGEST_LINE)
  );
}

/**
 * A box for code or data, which no browser corrects.
 * @param {Record<string, string | number>} attributes
 */
export function plainTextarea(attributes) {
  const uncorrected = { autocomplete: "off", autocapitalize: "off", autocorrect: "off" };
  return el("textarea", { spellcheck: "false", ...uncorrected, ...attributes });
}

/**
 * A tab's own text box. A file that is dropped on it replaces its text.
 * @param {Field<string>} field
 * @param {Record<string, string | number>} attributes of the textarea
 * @param {(text: string) => void} [onEdit] called after the visitor has changed the field
 */
export function textBox(field, attributes, onEdit) {
  const [box, notes] = [plainTextarea(attributes), el("div")];
  bindTextBox(box, notes, field, onEdit);
  const open = fileOpener(field, onEdit);
  onTextDrop(box, open);
  return { element: el("div", { class: "stack" }, box, notes), box, open };
}

/**
 * A second text box, under a label and a button that opens a file in it.
 * @param {string} label
 * @param {Field<string>} field
 * @param {Record<string, string | number>} attributes of the textarea
 */
export function labelledBox(label, field, attributes) {
  const { element, open } = textBox(field, { "aria-label": label, ...attributes });
  const pick = fileButton("Open file…", open);
  pick.querySelector("input")?.setAttribute("aria-label", "Open a file in the second box");
  const title = el("span", { class: "heading" }, label);
  element.prepend(el("div", { class: "row" }, title, el("div", { class: "push" }, pick)));
  element.classList.add("labelled-box");
  return element;
}

/**
 * @param {Field<string>} field
 * @param {(text: string) => void} [onEdit]
 * @returns {(files: File[]) => Promise<void>}
 * @param {Parameters<typeof fileHandling.read>[1]} [read] for a file that is not plain text
 */
export function fileOpener(field, onEdit, read) {
  return async ([file]) => {
    const before = field.value;
    const text = await fileHandling.read(file, read);
    // A slow file must not replace what the visitor has done since.
    if (text === null || text === before || field.value !== before) return;
    workHistory.change(() => {
      field.set(text);
      onEdit?.(text);
    });
  };
}

/**
 * Keep a textarea and a field equal. The field is the truth: the box may show less of it (a long
 * text) or show it changed (a box turns CRLF into LF), and then a note says so.
 * @param {HTMLTextAreaElement} box
 * @param {HTMLElement} notes
 * @param {Field<string>} field
 * @param {(text: string) => void} [onEdit]
 */
export function bindTextBox(box, notes, field, onEdit) {
  /** The field's value, while it came from the box. @type {string | undefined} */
  let typed;
  /** The box has dropped carriage returns, which the next edit drops from the field too. */
  let hidesReturns = false;

  /** @param {...(string | HTMLElement)} message */
  const note = (...message) => {
    notes.hidden = !message.length;
    fill(notes, !notes.hidden && el("p", { class: "notice", role: "status" }, message));
  };
  /** @param {string} text */
  const show = (text, whole = fitsInBox(text)) => {
    typed = undefined;
    hidesReturns = text.includes("\r");
    box.readOnly = !whole;
    rewrite(box, whole ? text : `${text.slice(0, PREVIEW).replace(/[\uD800-\uDBFF]$/, "")}…`);
    if (whole) return hidesReturns ? note(HAS_RETURNS) : note();
    const editAnyway = button("Edit anyway", () => {
      show(text, true);
      box.focus();
    });
    note(el("span", {}, SHOWS_START), editAnyway);
  };
  /** @param {string} text */
  const edit = (text) => {
    field.set(text);
    onEdit?.(text);
  };
  /**
   * A long text goes into the field and past the box, as a file does. So does any text that is
   * pasted on a preview, where it replaces the whole.
   * @param {Event} event
   * @param {string} text
   */
  const bypass = (event, text) => {
    if (!text || (!box.readOnly && fitsInBox(text))) return;
    event.preventDefault();
    const { value, selectionStart: from, selectionEnd: to, readOnly } = box;
    workHistory.change(() => edit(readOnly ? text : value.slice(0, from) + text + value.slice(to)));
  };

  boxes.set(field, box);
  field.watch((text) => text === typed || show(text));
  box.addEventListener("copy", (event) => {
    const { value, selectionStart: from, selectionEnd: to, readOnly } = box;
    if (from === to || to < value.length || (from > 0 && !readOnly)) return;
    // A selection that takes in a preview's “…” stands for all the rest.
    const text = from ? field.value.replace(/\r\n?/g, "\n").slice(from) : field.value;
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  });
  box.addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    bypass(event, pasted);
    if (!event.defaultPrevented && pasted.includes("\r")) hidesReturns = true;
  });
  box.addEventListener("beforeinput", (event) => bypass(event, event.data ?? ""));
  box.addEventListener("input", () => {
    if (hidesReturns) note(LOST_RETURNS);
    hidesReturns = false;
    typed = box.value;
    edit(typed);
  });
}

/**
 * A new text is read from its start. After an undo, the caret stands where the text changed.
 * @param {HTMLTextAreaElement} box
 * @param {string} text
 */
function rewrite(box, text) {
  const old = box.value;
  if (old === text) return;
  box.value = text;
  const now = box.value;
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const editing = document.activeElement === box && !box.readOnly;
  const caret = editing ? now.length - tail : 0;
  box.setSelectionRange(caret, caret);
  if (!editing) box.scrollTop = 0;
}
