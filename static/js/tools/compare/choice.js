import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @typedef {{id: string, name: string}} Chosen
 */

const CHOSEN_AT_FIRST = 3;

/**
 * Which tokenizers are compared: the page's own, then those that are ticked.
 * @param {Context} context
 */
export function mountChoice({ engine, manifest, tokenizer, field }) {
  const offered = new Set([manifest.default, ...manifest.tokenizers.map(({ id }) => id)]);
  const ticked = field("with", [...offered].slice(0, CHOSEN_AT_FIRST).join());
  const chosen = new Field(/** @type {Chosen[]} */ ([]));
  const boxes = el("div", { class: "row choice", role: "group", "aria-label": "Tokenizers" });
  const hint = el("p", { class: "notice" });

  const update = () => {
    const names = new Map(engine.list().map(({ id, name }) => [id, name]));
    const wanted = new Set([tokenizer.value, ...ticked.value.split(",")]);
    const ids = [...wanted].filter((id) => names.has(id));
    for (const box of boxes.querySelectorAll("input")) {
      box.checked = ids.includes(box.value);
      box.disabled = box.value === tokenizer.value;
    }
    hint.hidden = ids.length > 1;
    hint.textContent =
      names.size > 1
        ? "Tick another tokenizer to see where the two disagree."
        : "This site has one tokenizer. Add one of your own to compare the two.";
    const entries = ids.map((id) => ({ id, name: names.get(id) ?? id }));
    if (JSON.stringify(entries) !== JSON.stringify(chosen.value)) chosen.set(entries);
  };

  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const others = ticked.value.split(",").filter((id) => id && id !== target.value);
    ticked.set((target.checked ? [...others, target.value] : others).join());
  };
  const list = () => {
    const labels = engine
      .list()
      .map(({ id, name }) =>
        el(
          "label",
          { class: "control" },
          el("input", { type: "checkbox", value: id, onchange }),
          name,
        ),
      );
    fill(boxes, labels);
    update();
  };

  engine.addEventListener("list", list);
  tokenizer.onChange(update);
  ticked.onChange(update);
  list();
  return { chosen, element: el("div", { class: "stack" }, boxes, hint) };
}
