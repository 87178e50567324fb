import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";

/** @import { Context } from "../../shell/tools.js" */

const CHOSEN_AT_FIRST = 3;

/**
 * Which tokenizers are compared: the page's own, then those that are ticked. `ids` joins them with
 * commas.
 * @param {Context} context
 */
export function mountChoice({ engine, manifest, tokenizer, field }) {
  const offered = new Set([manifest.default, ...manifest.tokenizers.map(({ id }) => id)]);
  const ticked = field("with", [...offered].slice(0, CHOSEN_AT_FIRST).join());
  const ids = new Field("");
  const boxes = el("div", { class: "row choice", role: "group", "aria-label": "Tokenizers" });
  const hint = el("p", { class: "notice" });

  const update = () => {
    const known = engine.list().map(({ id }) => id);
    const others = ticked.value.split(",").filter((id) => known.includes(id));
    const chosen = [...new Set([tokenizer.value, ...others])];
    for (const box of boxes.querySelectorAll("input")) {
      box.checked = chosen.includes(box.value);
      box.disabled = box.value === tokenizer.value;
    }
    hint.hidden = chosen.length > 1;
    hint.textContent =
      known.length > 1
        ? "Tick another tokenizer to see where the two disagree."
        : "This site has one tokenizer. Add another with “Your own…” to compare the two.";
    ids.set(chosen.join());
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
  return { ids, element: el("div", { class: "stack" }, boxes, hint) };
}
