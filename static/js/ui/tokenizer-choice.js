import { el, fill } from "./dom.js";
import { Field } from "./field.js";

/** @import { Shared } from "../shell/tools.js" */

/**
 * A checkbox for each tokenizer. `ids` has the picker's, then those that are ticked. What looks
 * ticked stays when the picker changes; a site's tokenizer that is only in the picker gets a dash.
 * @param {Pick<Shared, "engine" | "tokenizer">} context
 * @param {Field<string>} ticked like `ids`, joined with commas
 */
export function tokenizerChoice({ engine, tokenizer }, ticked) {
  const ids = new Field("");
  const element = el("div", { class: "row choice", role: "group", "aria-label": "Tokenizers" });

  const unknown = el("span", { class: "muted" });
  const listed = () => engine.list().map(({ id }) => id);
  const tickedIds = () => ticked.value.split(",").filter(Boolean);

  const update = () => {
    const others = tickedIds().filter((id) => listed().includes(id));
    const chosen = [...new Set([tokenizer.value, ...others])];
    for (const box of element.querySelectorAll("input")) {
      box.checked = chosen.includes(box.value);
      box.disabled = box.value === tokenizer.value;
      box.indeterminate = box.disabled && !others.includes(box.value) && !isOwn(box.value);
      box.title = box.disabled ? "Chosen in the picker" : "";
    }
    const absent = tickedIds()
      .filter((id) => !others.includes(id))
      .join(", ");
    unknown.textContent = absent && `Not on this site, and left out: ${absent.slice(0, 200)}`;
    unknown.hidden = !absent;
    ids.set(chosen.join());
  };
  /** @param {string} id */
  const isOwn = (id) => engine.list().some((entry) => entry.id === id && entry.own);

  let picked = tokenizer.value;
  const followPicker = () => {
    const stays = isOwn(picked) && !element.closest("details:not([open])");
    if (stays) ticked.set([...new Set([...tickedIds(), picked])].join());
    picked = tokenizer.value;
    update();
  };

  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const others = tickedIds().filter((id) => id !== target.value);
    ticked.set((target.checked ? [...others, target.value] : others).join());
  };
  const list = () => {
    const labels = engine.list().map(({ id, name }) => {
      const box = el("input", { type: "checkbox", value: id, onchange });
      return el("label", { class: "control" }, box, name);
    });
    fill(element, labels, unknown);
    update();
  };

  engine.addEventListener("list", list);
  tokenizer.onChange(followPicker);
  ticked.onChange(update);
  list();
  return { ids, element };
}
