import { el, fill } from "./dom.js";
import { Field } from "./field.js";

/** @import { Shared } from "../shell/tools.js" */

/**
 * A checkbox for each tokenizer. `ids` has the page's own, then those that are ticked.
 * @param {Pick<Shared, "engine" | "tokenizer">} context
 * @param {Field<string>} ticked like `ids`, joined with commas
 */
export function tokenizerChoice({ engine, tokenizer }, ticked) {
  const ids = new Field("");
  const element = el("div", { class: "row choice", role: "group", "aria-label": "Tokenizers" });

  const update = () => {
    const known = engine.list().map(({ id }) => id);
    const others = ticked.value.split(",").filter((id) => known.includes(id));
    const chosen = [...new Set([tokenizer.value, ...others])];
    for (const box of element.querySelectorAll("input")) {
      box.checked = chosen.includes(box.value);
      box.disabled = box.value === tokenizer.value;
    }
    ids.set(chosen.join());
  };

  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const others = ticked.value.split(",").filter((id) => id && id !== target.value);
    ticked.set((target.checked ? [...others, target.value] : others).join());
  };
  const list = () => {
    const labels = engine.list().map(({ id, name }) => {
      const box = el("input", { type: "checkbox", value: id, onchange });
      return el("label", { class: "control" }, box, name);
    });
    fill(element, labels);
    update();
  };

  engine.addEventListener("list", list);
  tokenizer.onChange(update);
  ticked.onChange(update);
  list();
  return { ids, element };
}
