import { button } from "./controls.js";
import { el } from "./dom.js";
import { Feedback } from "./feedback.js";
import { fileButton, onTextDrop } from "./files.js";
import { workHistory } from "./history.js";
import { boxOf } from "./text-box.js";
import { undoButtons } from "./undo.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Task } from "../engine/types.js"
 * @import { Field } from "./field.js"
 * @import { Child } from "./dom.js"
 */

/** @type {WeakMap<Field<any>, HTMLElement>} */
const columns = new WeakMap();

/**
 * Whether a field is the input of a column that is not on screen.
 * @param {Field<any>} field
 */
export const isHiddenInput = (field) => columns.get(field)?.getClientRects().length === 0;

/**
 * Keep a field out of links while `element` is not on screen.
 * @param {Field<any>} field
 * @param {HTMLElement} element
 */
export const markInput = (field, element) => columns.set(field, element);

/**
 * A tool's input under a heading, with the ways to replace all of it: examples, a file and Clear.
 * Every change of its fields, typed or not, can be undone.
 * @param {Engine} engine
 * @param {object} input
 * @param {string} input.heading
 * @param {Field<string>[]} input.fields
 * @param {Record<string, string[]>} input.examples by title, a value for each field
 * @param {(file: File, task: Task) => Promise<string[]>} [input.read] a file's value for each field
 * @param {string[]} [input.alsoTakes] kinds of file that `read` takes besides text
 * @param {Child[]} input.editor
 * @param {Child[]} [input.switches]
 */
export function inputColumn(engine, input) {
  const { heading, fields, examples, read, alsoTakes, editor, switches = [] } = input;
  const feedback = new Feedback(engine);
  const blank = fields.map(() => "");
  // A file that is still being read must not replace what the visitor has done since.
  for (const field of fields) workHistory.track(field).onChange(() => feedback.reset());
  /** @param {string[]} values */
  const holds = (values) => fields.every((field, at) => field.value === values[at]);

  /** @param {string[]} values */
  const replace = (values) => {
    feedback.reset();
    if (holds(values)) return;
    workHistory.change(() => {
      for (const [at, field] of fields.entries()) field.set(values[at]);
    });
  };
  const clear = button("Clear", () => replace(blank));

  /** @param {File[]} files */
  const open = async ([file]) => {
    const again = () => open([file]);
    const values =
      read && (await feedback.run(`Reading ${file.name}`, (task) => read(file, task), again));
    if (values) replace(values);
  };

  const chips = Object.entries(examples).map(([title, values]) => {
    const onclick = () => replace(values);
    const chip = el("button", { type: "button", class: "example", onclick }, title);
    for (const field of fields)
      field.watch(() => chip.setAttribute("aria-pressed", `${holds(values)}`));
    return chip;
  });
  const actions = el(
    "div",
    { class: "row push" },
    ...undoButtons(),
    read && fileButton("Open file…", open),
    clear,
  );
  const choices = el(
    "div",
    { class: "row examples", role: "group", "aria-label": "Examples" },
    chips,
  );
  const column = el(
    "div",
    { class: "stack input-column" },
    el("div", { class: "row" }, el("h2", { class: "heading" }, heading), actions),
    feedback.element,
    choices,
    editor,
    switches.length > 0 && el("div", { class: "row switches" }, switches),
  );
  for (const field of fields) markInput(field, column);
  // A file is read in one way, whether it lands on the first box or beside it.
  for (const zone of [column, boxOf(fields[0])])
    if (read && zone) onTextDrop(zone, open, { alsoTakes });
  return column;
}
