import { button } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { ItemList } from "../../ui/item-list.js";
import { plainTextarea } from "../../ui/text-box.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @typedef {Record<string, string>} Part As typed: a box's numbers are still text.
 */

const MOST_IN_LINK = 1000;
/** @type {Record<string, {title: string, blank: Part}>} */
const KINDS = {
  image: { title: "Image", blank: { image: "" } },
  text: { title: "Text", blank: { text: "" } },
  box: { title: "Box", blank: { ref: "", box: "0, 0, 999, 999" } },
};
/** @type {Record<string, [label: string, placeholder: string]>} */
const INPUTS = {
  image: ["Path", "A file's path or a URL; it is not opened"],
  ref: ["Label", "Optional"],
  box: ["Corners", "x1, y1, x2, y2; x1, y1, x2, y2"],
};

/**
 * @param {string} json
 * @returns {Part[]}
 */
export function readParts(json) {
  try {
    const parts = JSON.parse(json || "[]");
    if (Array.isArray(parts) && parts.length <= MOST_IN_LINK && parts.every(isPart)) return parts;
  } catch {
    // Every way to fail gets the message below.
  }
  throw new Error("The parts in this link are damaged. Ask for it again, or pick an example.");
}

/** @param {string} json */
export function partsOrNone(json) {
  try {
    return readParts(json);
  } catch {
    return []; // The result says what is wrong.
  }
}

/**
 * A card for each part.
 * @param {Field<string>} field the parts as JSON
 */
export function partsEditor(field) {
  let written = "";
  const write = () => {
    written = JSON.stringify(list.items);
    field.set(written);
  };
  /** @type {ItemList<Part>} */
  const list = new ItemList("part", (part, name) => drawPart(part, name, write), write);
  field.watch((json) => {
    if (json && json === written) return;
    written = "";
    list.show(partsOrNone(json));
  });
  const adders = Object.entries(KINDS).map(([kind, { blank }]) =>
    button(`Add ${kind}`, () => list.add({ ...blank })),
  );
  return el("div", { class: "stack" }, list.element, el("div", { class: "row" }, adders));
}

/** @param {Part} part */
const kindOf = (part) => Object.keys(KINDS).find((kind) => kind in part) ?? "";

/** @param {Part} part */
const isPart = (part) =>
  kindOf(part) && Object.values(part).every((value) => typeof value === "string");

/**
 * @param {Part} part
 * @param {string} name
 * @param {() => void} onEdit
 */
function drawPart(part, name, onEdit) {
  const { title, blank } = KINDS[kindOf(part)];
  const body = Object.keys(blank).map((key) => {
    const [label, placeholder] = INPUTS[key] ?? [title, ""];
    const attributes = { "aria-label": `${label} of ${name}`, placeholder };
    const control =
      key === "text"
        ? plainTextarea({ ...attributes, rows: 2 })
        : el("input", { ...attributes, type: "text", spellcheck: "false", autocapitalize: "off" });
    control.value = part[key] ?? "";
    control.addEventListener("input", () => {
      part[key] = control.value;
      onEdit();
    });
    return key === "text"
      ? control
      : el("label", { class: "control" }, el("span", {}, label), control);
  });
  return { head: el("span", { class: "heading" }, title), body };
}
