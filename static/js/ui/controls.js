/** Form controls that show a Field and change it. */

import { el } from "./dom.js";

/** @import { Field } from "./field.js" */

let radioGroups = 0;

/**
 * Keep a control and a field equal. For radio buttons, bind each one.
 * @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
 * @param {Control} control
 * @param {Field<any>} field
 */
export function bind(control, field) {
  const input = /** @type {HTMLInputElement} */ (control);
  const read = () => {
    if (input.type === "checkbox") return input.checked;
    return input.type === "number"
      ? Math.max(0, Math.trunc(input.valueAsNumber) || 0)
      : input.value;
  };
  // A box in the template can be ticked before any script has run.
  if (input.type === "checkbox" && input.checked !== input.defaultChecked) field.set(read());
  field.watch((value) => {
    if (input.type === "radio") input.checked = input.value === value;
    else if (input.type === "checkbox") input.checked = value;
    else if (read() !== value) input.value = value || "";
  });
  input.addEventListener("input", () => field.set(read()));
  return control;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function button(label, onclick) {
  return el("button", { type: "button", class: "button", onclick: () => onclick() }, label);
}

/**
 * @param {string} label
 * @param {Field<boolean>} field
 */
export function checkbox(label, field) {
  return el("label", { class: "control" }, bind(el("input", { type: "checkbox" }), field), label);
}

/**
 * A whole number; an empty box is 0.
 * @param {string} label
 * @param {Field<number>} field
 */
export function numberInput(label, field) {
  const input = el("input", { type: "number", min: 0, inputmode: "numeric" });
  return el("label", { class: "control" }, label, bind(input, field));
}

/**
 * @template {string} Value
 * @param {string} label
 * @param {Field<Value>} field
 * @param {Record<Value, string>} choices labels by value
 */
export function select(label, field, choices) {
  const options = Object.entries(choices).map(([value, text]) => el("option", { value }, text));
  return el("label", { class: "control" }, label, bind(el("select", {}, options), field));
}

/**
 * Radio buttons drawn as one strip.
 * @template {string} Value
 * @param {string} label
 * @param {Field<Value>} field
 * @param {Record<Value, string>} choices labels by value
 */
export function segmented(label, field, choices) {
  const name = `segmented-${radioGroups++}`;
  const options = Object.entries(choices).map(([value, text]) =>
    el("label", {}, bind(el("input", { type: "radio", name, value }), field), text),
  );
  return el("div", { class: "segmented", role: "radiogroup", "aria-label": label }, options);
}
