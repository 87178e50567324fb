import { el } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { tokenizerChoice } from "../../ui/tokenizer-choice.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @typedef {{id: string, name: string}} Chosen
 */

const CHOSEN_AT_FIRST = 3;

/**
 * Which tokenizers are compared: the page's own, then those that are ticked.
 * @param {Context} context
 */
export function mountChoice(context) {
  const { engine, manifest } = context;
  const offered = new Set([manifest.default, ...manifest.tokenizers.map(({ id }) => id)]);
  const ticked = context.field("with", [...offered].slice(0, CHOSEN_AT_FIRST).join());
  const { ids, element } = tokenizerChoice(context, ticked);
  const chosen = new Field(/** @type {Chosen[]} */ ([]));
  const hint = el("p", { class: "notice" });

  const update = () => {
    const names = new Map(engine.list().map(({ id, name }) => [id, name]));
    const known = ids.value.split(",").filter((id) => names.has(id));
    const entries = known.map((id) => ({ id, name: names.get(id) ?? id }));
    hint.hidden = entries.length > 1;
    hint.textContent =
      names.size > 1
        ? "Tick another tokenizer to see where the two disagree."
        : "This site has one tokenizer. Add one of your own to compare the two.";
    if (JSON.stringify(entries) !== JSON.stringify(chosen.value)) chosen.set(entries);
  };
  // A visitor's tokenizer can be renamed.
  engine.addEventListener("list", update);
  ids.watch(update);
  return { chosen, element: el("div", { class: "stack" }, element, hint) };
}
