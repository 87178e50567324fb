import { bind } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Reading } from "./index.js"
 */

const NO_NAME = "(no name)";
const MOST_NAMED = 6;

/**
 * Which of a text's lists is read, and which are not.
 * @param {Field<string>} field the visitor's choice; "" for the likeliest list
 */
export function listChoice(field) {
  const names = bind(el("select"), field);
  const others = el("p", { class: "muted" });
  const control = el("label", { class: "control" }, "Read", names);
  const element = el("div", { class: "row lists", hidden: true }, control, others);
  return {
    field,
    element,
    wanted: () => (field.value === NO_NAME ? "" : field.value || null),
    /** @param {Reading | null} reading */
    show(reading) {
      const found = reading?.names.map((name) => name || NO_NAME) ?? [];
      const chosen = reading?.name || NO_NAME;
      const rest = found.filter((name) => name !== chosen);
      const more = rest.length > MOST_NAMED ? ", …" : "";
      element.hidden = !rest.length;
      others.textContent = `Also in the text: ${rest.slice(0, MOST_NAMED).join(", ")}${more}`;
      const options = found.map((value) => el("option", { value }, value));
      fill(names, options).value = chosen;
    },
  };
}
