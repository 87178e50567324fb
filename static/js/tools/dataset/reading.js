/** The controls that say how the files are read: their shape, fields, header and encoding. */

import { el, fill } from "../../ui/dom.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Dataset, Found, Reading } from "./types.js"
 */

/** @type {Reading} */
export const AS_FOUND = {
  fields: [],
  shape: null,
  as_text: false,
  has_header: true,
  encoding: null,
};

const LISTED_FIELDS = 40;
/** @type {Record<string, string>} */
const SHAPES = {
  text: "Text",
  pair: "Pair of texts",
  chat: "Chat",
  completion: "Prompt and completion",
  preference: "Preference",
  alpaca: "Alpaca",
};
// The build ships Python's codec for each: see runtime/imports.py.
const ENCODINGS = {
  "": "Unicode",
  cp1252: "Western (Windows-1252)",
  cp1250: "Central European (Windows-1250)",
  cp1251: "Cyrillic (Windows-1251)",
  cp932: "Japanese (Shift JIS)",
  gbk: "Chinese (GBK)",
  cp949: "Korean (EUC-KR)",
};
const MAY_BE_A_TABLE = /(\.(csv|tsv|txt)(\.\w+)?|^[^.]*)$/i;

/**
 * @param {Field<Dataset>} dataset
 * @param {(dataset: Dataset) => unknown} replace
 */
export function mountReading(dataset, replace) {
  /** @type {WeakMap<File[], Found>} */
  const found = new WeakMap();
  /** @param {Partial<Reading>} changes */
  const change = (changes) =>
    replace({ ...dataset.value, reading: { ...dataset.value.reading, ...changes } });
  const ticked = () => {
    const { fields, as_text } = dataset.value.reading;
    return fields.length || as_text ? fields : (found.get(dataset.value.files)?.chosen ?? []);
  };

  const shape = menu({ "": "Automatic", ...SHAPES }, (value) => {
    change({ shape: value || null, as_text: false });
  });
  const encoding = menu(ENCODINGS, (value) => change({ encoding: value || null }));
  const asText = box((as_text) => change({ as_text, fields: [], shape: null }));
  const noHeader = box((checked) => change({ has_header: !checked, fields: [] }));
  const noHeaderLabel = el("label", { class: "control" }, noHeader, "No header");
  const boxes = el("span", { class: "field-boxes" });
  let drawn = "";

  /** @param {string} name */
  const fieldBox = (name) => {
    const input = box((checked) => {
      const others = ticked().filter((each) => each !== name);
      change({ fields: checked ? [...others, name] : others, as_text: false });
    });
    input.value = name;
    return el("label", { class: "control mono" }, input, name);
  };
  const draw = () => {
    const { files, reading } = dataset.value;
    const { fields = [], shapes = [] } = found.get(files) ?? {};
    if (drawn !== JSON.stringify(fields)) {
      drawn = JSON.stringify(fields);
      fill(boxes, fields.slice(0, LISTED_FIELDS).map(fieldBox));
    }
    for (const input of boxes.querySelectorAll("input")) {
      input.checked = ticked().includes(input.value);
    }
    const named = reading.shape ? "" : shapes.map((each) => SHAPES[each]).join(", ");
    shape.options[0].text = named ? `${named} (found)` : "Automatic";
    shape.value = reading.shape ?? "";
    encoding.value = reading.encoding ?? "";
    asText.checked = reading.as_text;
    noHeader.checked = !reading.has_header;
    noHeaderLabel.hidden = !files.some(({ name }) => MAY_BE_A_TABLE.test(name));
  };
  dataset.watch(draw);

  return {
    element: el(
      "div",
      { class: "row fields", role: "group", "aria-label": "What to count" },
      el("label", { class: "control" }, "Shape", shape),
      boxes,
      noHeaderLabel,
      el("label", { class: "control" }, asText, "Files as plain text"),
    ),
    encoding: el("label", { class: "control" }, "Encoding", encoding),
    /**
     * @param {File[]} files
     * @param {Found} answer
     */
    show(files, { fields, chosen, shapes }) {
      const offered = fields.length ? fields : (found.get(files)?.fields ?? []);
      found.set(files, { fields: offered, chosen, shapes });
      draw();
    },
  };
}

/** @param {(checked: boolean) => unknown} onTick */
function box(onTick) {
  const input = el("input", { type: "checkbox" });
  input.addEventListener("change", () => onTick(input.checked));
  return input;
}

/**
 * @param {Record<string, string>} labels
 * @param {(value: string) => unknown} onChoose
 */
function menu(labels, onChoose) {
  const options = Object.entries(labels).map(([value, text]) => el("option", { value }, text));
  const select = el("select", {}, options);
  select.addEventListener("change", () => onChoose(select.value));
  return select;
}
