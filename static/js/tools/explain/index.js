/** The Explain tab: a text's way through each stage, and how the model made the chosen token. */

import { saveImageButton } from "../../pictures/button.js";
import { fillAroundInput } from "../../ui/around-input.js";
import { segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { optionsInEffect, sharedEffects } from "../../ui/in-effect.js";
import { tokenChooser } from "./chooser.js";
import { followFocus } from "./focus.js";
import { stageList } from "./stages.js";
import { tokenAt } from "./token-at.js";
import { wordView } from "./word.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Trace } from "./types.js"
 * @import { WordPicture } from "./word.js"
 *
 * @typedef {Trace & {tokenizer: string}} Answer
 */

const SCOPES = { token: "Chosen token", text: "Whole text" };

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, tokenizer, text, input, field } = context;
  const at = followFocus(context);
  const scope = field("scope", "token", Object.keys(SCOPES));
  const step = field("step", -1);
  const result = traceAround(at, context);
  const chooser = tokenChooser(engine, at, () => step.set(-1));
  const word = wordView(step);
  const stages = el("ol", { class: "card stages" });
  const save = saveWordButton(context, result, word);

  const scopes = segmented("Explain", scope, SCOPES);
  const stagesHead = el("div", { class: "row" }, el("h2", { class: "heading" }, "Stages"), scopes);
  const results = el(
    "div",
    { class: "columns results" },
    el("section", { id: "explain-word" }, word.element, save),
    el("div", { class: "stack" }, stagesHead, stages),
  );
  const lead = el("h2", { class: "heading" }, "Choose a token");
  const head = el("div", { class: "row lead" }, lead, result.feedback.element);
  fillAroundInput(panel, [head, optionsInEffect(sharedEffects(context)), chooser.element], results);

  /** @param {Answer | null} trace */
  const draw = (trace) => {
    const index = trace ? tokenAt(trace, at.value, chooser.picked.value) : -1;
    results.hidden = !trace?.text;
    chooser.show(trace, index);
    word.show(trace, index);
    save.hidden = !word.picture();
    fill(stages, trace && stageList(trace, index, scope.value === "token"));
  };
  result.watch(draw);
  // While a new trace is on its way, the old one has nothing to say about a new place.
  context.watch([at, chooser.picked, scope], () => result.value && draw(result.value));

  text.onChange(() => step.set(-1));
  tokenizer.onChange(() => step.set(-1));
  input.caret.onChange((caret) => caret >= 0 && step.set(-1));
}

/**
 * The trace of the excerpt that holds a character. A move within the excerpt asks for nothing.
 * @param {Field<number>} at
 * @param {Context} context
 * @returns {Result<Answer>}
 */
function traceAround(at, context) {
  const { engine, tokenizer, text, addSpecialTokens, specialTokens } = context;
  const departures = new Field(0);
  const result = context.result({
    label: "Tracing",
    inputs: [tokenizer, text, addSpecialTokens, specialTokens, departures],
    /** @returns {Promise<Answer>} */
    ask: async (task) => {
      const id = tokenizer.value;
      const args = { text: text.value, at: at.value, ...context.encodeOptions() };
      return { ...(await engine.tool("explain.trace", [id], args, task)), tokenizer: id };
    },
  });
  at.onChange((wanted) => {
    const { start = 0, end = 0, length = 0 } = result.value ?? {};
    const place = Math.max(0, Math.min(wanted, length - 1));
    if (place < start || place >= end) departures.set(departures.value + 1);
  });
  return result;
}

/**
 * @param {Context} context
 * @param {Result<Answer>} result
 * @param {ReturnType<typeof wordView>} word
 */
function saveWordButton(context, result, word) {
  const save = saveImageButton(context, () => {
    const { element, name, caption } = /** @type {WordPicture} */ (word.picture());
    const entry = context.engine.list().find(({ id }) => id === result.value?.tokenizer);
    return { element, name, caption: `${entry?.name} · ${caption}` };
  });
  result.onChange(() => save.enable(result.value !== null));
  return save.element;
}
