/** What is counted: an example or the visitor's files. */

import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { fileButton, onTextDrop } from "../../ui/files.js";
import { isInFolder, pathOf } from "../../ui/folders.js";
import { plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { undoButtons } from "../../ui/undo.js";
import { EXAMPLES } from "./examples.js";
import { AS_FOUND, mountReading } from "./reading.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Dataset } from "./types.js"
 */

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
    if (files.length) replace({ name: nameOf(files), files, reading: AS_FOUND });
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
  return { dataset, element, reading: mountReading(dataset, replace) };
}

/** @param {File[]} files */
function nameOf([first, ...others]) {
  const start = pathOf(first).split("/")[0];
  if (isInFolder(first) || !others.length) return start;
  return `${start} and ${plural(others.length, "other file")}`;
}
