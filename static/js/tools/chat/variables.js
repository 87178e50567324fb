import { bind, segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";

/** @import { Variable } from "./types.js" */

// To a template, a variable that is not set differs from one that is false.
const SWITCH = { "": "Default", true: "On", false: "Off" };

/**
 * What was typed for each variable. A link may hold anything, and only strings are believed.
 * @param {string} json
 * @returns {Record<string, string>}
 */
export function typedValues(json) {
  try {
    const entries = Object.entries(JSON.parse(json));
    return Object.fromEntries(entries.filter(([, value]) => value && typeof value === "string"));
  } catch {
    return {};
  }
}

/**
 * A switch or a field for each variable that the template reads.
 * @param {Field<string>} stored all their values, as JSON
 */
export function variableControls(stored) {
  const element = el("div", {
    class: "variables",
    role: "group",
    "aria-label": "Template variables",
  });
  /** @type {Map<string, Field<string>>} */
  let fields = new Map();
  let drawn = "";
  /** @param {string} name */
  const typedFor = (name) => new Map(Object.entries(typedValues(stored.value))).get(name) ?? "";
  stored.onChange(() => {
    for (const [name, field] of fields) field.set(typedFor(name));
  });

  /** @param {Variable} variable */
  const control = (variable) => {
    const { name } = variable;
    const field = new Field(typedFor(name));
    field.onChange((value) => {
      if (value === typedFor(name)) return;
      const json = JSON.stringify({ ...typedValues(stored.value), [name]: value || undefined });
      stored.set(json === "{}" ? "" : json);
    });
    fields.set(name, field);
    return [el("code", {}, name), editorOf(variable, field)];
  };
  return {
    element,
    /** @param {Variable[]} variables */
    show(variables) {
      // Drawing again would take the focus from a field that is being typed in.
      if (drawn === JSON.stringify(variables)) return;
      drawn = JSON.stringify(variables);
      fields = new Map();
      fill(element, variables.flatMap(control));
    },
  };
}

/**
 * @param {Variable} variable
 * @param {Field<string>} field
 */
function editorOf({ name, kind, values }, field) {
  if (kind === "switch") return segmented(name, field, SWITCH);
  const list = `chat-values-${name}`;
  const placeholder = kind === "json" ? "Default (JSON or text)" : "Default";
  const attributes = { type: "text", "aria-label": name, list, placeholder, spellcheck: "false" };
  const options = values.map((value) => el("option", { value }));
  const input = bind(el("input", { ...attributes, autocapitalize: "off" }), field);
  return el("div", {}, input, el("datalist", { id: list }, options));
}
