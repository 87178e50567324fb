/** A tab whose settings name something that is not here says so, in place of an answer. */

import { button } from "../ui/controls.js";
import { el, fill, find } from "../ui/dom.js";
import { Field } from "../ui/field.js";
import { fileButton, fileHandling, visibleZone } from "../ui/files.js";
import { workHistory } from "../ui/history.js";
import { AWAITED, describeNeeds, NAMES, needsOf, without } from "./needs.js";
import { dropLink } from "./opening.js";

/**
 * @import { Need } from "./needs.js"
 * @import { State } from "./state.js"
 * @import { Shared } from "./tools.js"
 */

/**
 * @param {Shared} shared
 * @param {State} state
 * @returns {Field<boolean>} whether the open tab lacks something
 */
export function mountMissing({ engine, tokenizer, tool }, state) {
  const awaited = state.field(AWAITED, "");
  state.field(NAMES, "");
  const lacking = new Field(false);
  const card = el("div", { class: "card stack", id: "missing", role: "status", hidden: true });
  find("#input").after(card);
  const listed = () => engine.list().map(({ id }) => id);
  /** @type {Need[]} */
  let missing = [];

  const goOn = () => {
    const ids = missing.map(({ id }) => id);
    workHistory.replaceAll(state, without(state.value, ids));
    dropLink();
    find(`#tab-${tool.value}`).focus();
  };
  const update = () => {
    if (listed().includes(awaited.value)) tokenizer.set(awaited.value);
    const needs = needsOf(state.value.values, tool.value, engine);
    missing = needs.filter(({ id }) => !listed().includes(id));
    card.hidden = !missing.length;
    const standIn = awaited.value && engine.entry(tokenizer.value).name;
    fill(card, missing.length > 0 && drawCard(missing, standIn, goOn));
    lacking.set(missing.length > 0);
  };

  let known = listed();
  engine.addEventListener("list", () => {
    const removed = known.filter((id) => !listed().includes(id));
    known = listed();
    if (removed.length) state.set(without(state.value, removed));
    // Adding a tokenizer chooses it. One that a tab was waiting for leaves the picker as it was.
    const chosen = tokenizer.value;
    if (!awaited.value && missing.some(({ id }) => known.includes(id))) {
      setTimeout(() => tokenizer.set(chosen));
    }
    update();
  });
  tokenizer.onChange(() => awaited.set(""));
  // Not at once: Back and links set one field after another.
  for (const field of [tool, awaited, state.revision]) field.onChange(() => queueMicrotask(update));
  update();
  return lacking;
}

/**
 * @param {Need[]} missing
 * @param {string} standIn the name of the tokenizer in the picker, if that is not the one asked for
 * @param {() => void} goOn
 */
function drawCard(missing, standIn, goOn) {
  const [isNot, it] = missing.length > 1 ? ["are not", "them"] : ["is not", "it"];
  const lacks = (/** @type {Need["kind"]} */ wanted) => missing.some(({ kind }) => kind === wanted);
  const open = (/** @type {File[]} */ files) => fileHandling.sort(files, visibleZone());
  return [
    el("p", {}, el("strong", {}, `This needs ${describeNeeds(missing)}, which ${isNot} here.`)),
    el("p", { class: "muted" }, `The link could not hold ${it}. Ask its sender for ${it}.`),
    el(
      "div",
      { class: "row" },
      lacks("tokenizer") && button("Add the tokenizer…", () => find("#own-open").click()),
      lacks("file") && fileButton("Open the file…", open, { multiple: true }),
      button(standIn ? `Use ${standIn} instead` : `Continue without ${it}`, goOn),
    ),
  ];
}
