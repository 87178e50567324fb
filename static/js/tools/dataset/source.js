/** What is counted: an example or the visitor's files, and which of their fields. */

import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { fileButton, onTextDrop } from "../../ui/files.js";
import { plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { undoButtons } from "../../ui/undo.js";
import { EXAMPLES } from "./examples.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Dataset } from "./types.js"
 */

const LISTED_FIELDS = 40;

/**
 * The contents of the visitor's files and the names of their fields stay out of links and of storage.
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mountSource(panel, context) {
  const example = context.field("example", "Texts", Object.keys(EXAMPLES));
  /** @type {Field<Dataset | null>} */
  const own = context.fileField();
  const dataset = new Field(EXAMPLES.Texts);
  for (const field of [example, own]) {
    field.watch(() => dataset.set(own.value ?? EXAMPLES[/** @type {"Texts"} */ (example.value)]));
  }
  /** @param {Dataset | null} value */
  const replace = (value) => value !== own.value && workHistory.change(() => own.set(value));

  /** @param {File[]} picked */
  const open = (picked) => {
    const files = picked
      .filter((file) => !file.webkitRelativePath.includes("/.git/"))
      .sort((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1));
    if (files.length) replace({ name: nameOf(files), files, fields: [], asText: false });
  };
  onTextDrop(panel, open, { many: true, alsoTakes: ["archive"] });

  const title = el("h2", { id: "dataset-title" });
  dataset.watch(({ name }) => fill(title, name));
  const chips = Object.entries(EXAMPLES).map(([label, value]) => {
    const onclick = () => {
      replace(null);
      example.set(label);
    };
    const chip = el("button", { type: "button", class: "example", onclick }, label);
    dataset.watch((shown) => chip.setAttribute("aria-pressed", `${shown === value}`));
    return chip;
  });
  const folder = fileButton("Open folder…", open);
  folder.querySelector("input")?.setAttribute("webkitdirectory", "");
  const element = el(
    "div",
    { class: "row source" },
    title,
    el("div", { class: "row examples", role: "group", "aria-label": "Examples" }, chips),
    el(
      "div",
      { class: "row push" },
      ...undoButtons(),
      fileButton("Open files…", open, { multiple: true }),
      folder,
    ),
  );
  return { dataset, element, fields: mountFields(own, replace) };
}

/**
 * A checkbox for each field that the files were found to have.
 * @param {Field<Dataset | null>} own
 * @param {(dataset: Dataset) => unknown} replace
 */
function mountFields(own, replace) {
  const element = el("div", { class: "row fields", role: "group", "aria-label": "What to count" });
  /** @type {WeakMap<File[], {all: string[], usual: string[]}>} */
  const found = new WeakMap();
  /** @type {string[] | undefined} */
  let drawn;

  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const asText = target.name === "whole" && target.checked;
    const ticked = [...element.querySelectorAll("input")].filter((box) => box.checked);
    const fields = asText ? [] : ticked.flatMap((box) => (box.name ? [] : box.value));
    if (own.value) replace({ ...own.value, fields, asText });
  };
  const draw = () => {
    const { all, usual = [] } = (own.value && found.get(own.value.files)) ?? {};
    element.hidden = !all?.length;
    if (all !== drawn) {
      drawn = all;
      const boxes = (all ?? []).slice(0, LISTED_FIELDS).map((value) => {
        const box = el("input", { type: "checkbox", value, onchange });
        return el("label", { class: "control mono" }, box, value);
      });
      const whole = el("input", { type: "checkbox", name: "whole", onchange });
      const heading = el("span", { class: "heading" }, "Count");
      fill(
        element,
        heading,
        boxes,
        el("label", { class: "control" }, whole, "Files as plain text"),
      );
    }
    const { fields = [], asText = false } = own.value ?? {};
    for (const box of element.querySelectorAll("input")) {
      const chosen = fields.length || asText ? fields : usual;
      box.checked = box.name ? asText : chosen.includes(box.value);
    }
  };
  own.watch(draw);

  return {
    element,
    /**
     * @param {File[]} files
     * @param {string[]} all
     * @param {string[]} usual those that are counted when none is ticked
     */
    offer(files, all, usual) {
      if (!found.has(files)) found.set(files, { all, usual });
      draw();
    },
  };
}

/** @param {File} file */
const pathOf = (file) => file.webkitRelativePath || file.name;

/** @param {File[]} files */
function nameOf([first, ...others]) {
  const start = pathOf(first).split("/")[0];
  if (first.webkitRelativePath || !others.length) return start;
  return `${start} and ${plural(others.length, "other file")}`;
}
