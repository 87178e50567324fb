/** The Explain tab: a text's way through each stage, and how the model made the chosen token. */

import { announce } from "../../ui/announce.js";
import { fillAroundInput } from "../../ui/around-input.js";
import { button, segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { Field } from "../../ui/field.js";
import { formatNumber } from "../../ui/format.js";
import { Layout } from "../../ui/tokens/layout.js";
import { TokenView } from "../../ui/tokens/token-view.js";
import { followFocus, tokenAt } from "./focus.js";
import { describeCuts, stageList } from "./stages.js";
import { explainWord } from "./word.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Trace } from "./types.js"
 */

export const usesText = true;

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const { engine, tokenizer, text, addSpecialTokens, specialTokens, field, watch } = context;
  const at = followFocus(context);
  const scope = field("scope", "token", ["token", "text"]);
  const step = field("step", -1);
  const traced = new Field(/** @type {Trace | null} */ (null));
  // Several tokens can start at one character, so `at` alone does not tell them apart.
  const picked = new Field(-1);
  const feedback = new Feedback(engine);
  const view = new TokenView(engine, "Tokens: choose one to explain");
  const excerpt = el("div", { class: "row excerpt" });
  const cuts = el("p", { id: "explain-cuts" });
  const stages = el("ol", { class: "card stages" });
  const model = el("section", { class: "stack", id: "explain-word" });
  const choosing = el("div", { class: "stack", hidden: true });
  const results = el("div", { class: "columns results", hidden: true });

  let requests = 0;
  const update = async () => {
    const [id, request] = [tokenizer.value, ++requests];
    const args = { text: text.value, at: at.value, ...context.encodeOptions() };
    const ask = () => engine.tool("explain.trace", [id], args, { latest: "explain" });
    panel.ariaBusy = "true";
    /** @type {Trace | null} */
    const trace = await feedback.run("Tracing", ask, update);
    if (request !== requests) return;
    panel.ariaBusy = "false";
    for (const part of [choosing, results]) part.hidden = !trace?.text;
    if (trace && !trace.text) feedback.note("Type some text, or pick an example.");
    if (trace) view.show(id, layoutOf(trace));
    showExcerpt(trace);
    picked.set(-1);
    traced.set(trace);
  };

  const [earlier, later] = [
    button("Earlier", () => at.set((traced.value?.start ?? 1) - 1)),
    button("Later", () => at.set(traced.value?.end ?? 0)),
  ];
  const range = el("p", { class: "muted" });
  fill(excerpt, range, earlier, later);
  /** @param {Trace | null} trace */
  const showExcerpt = (trace) => {
    const { start = 0, end = 0, length = 0, exact = true } = trace ?? {};
    excerpt.hidden = end - start === length;
    earlier.disabled = start === 0;
    later.disabled = end === length;
    const [from, to, all] = [start + 1, end, length].map(formatNumber);
    range.textContent = `Characters ${from}–${to} of ${all}.`;
    if (!exact)
      range.append(" No safe cut is near, so this part is explained as if it stood alone.");
  };

  let treeStep = new Field(-1);
  const draw = () => {
    const trace = traced.value;
    if (!trace) return;
    const index = tokenAt(trace, at.value, picked.value);
    const token = trace.tokens[index];
    view.light(token ? { first: index, count: 1 } : null);
    if (token) view.reveal(index);
    fill(cuts, token ? describeCuts(trace, index) : "This text gives no tokens.");
    fill(stages, stageList(trace, index, scope.value === "token"));
    // A field for each tree, so that `step` keeps no old tree alive.
    treeStep = new Field(step.value);
    treeStep.onChange((value) => step.set(value));
    fill(model, token && explainWord(trace, index, treeStep));
  };
  step.onChange((value) => treeStep.set(value));

  view.onSelect = (chosen) => {
    const trace = traced.value;
    if (!trace || !chosen?.count) return;
    const old = tokenAt(trace, at.value, picked.value);
    // Where several tokens are drawn as one shape, each click goes on to the next of them.
    const goesOn = old >= chosen.first && old + 1 < chosen.first + chosen.count;
    const index = goesOn ? old + 1 : chosen.first;
    if (trace.tokens[index].word !== trace.tokens[old].word) step.set(-1);
    picked.set(index);
    at.set(trace.start + trace.tokens[index].start);
    announce(el("p", {}, describeCuts(trace, index)).textContent);
  };
  text.onChange(() => step.set(-1));
  tokenizer.onChange(() => step.set(-1));
  context.input.caret.onChange((caret) => caret >= 0 && step.set(-1));

  const scopes = segmented("Explain", scope, { token: "Chosen token", text: "Whole text" });
  const stagesHead = el("div", { class: "row" }, el("h2", { class: "heading" }, "Stages"), scopes);
  const lead = el("h2", { class: "heading" }, "Choose a token");
  fill(choosing, el("div", { class: "card" }, view.element), excerpt, cuts);
  fill(results, model, el("div", { class: "stack" }, stagesHead, stages));
  const head = el("div", { class: "row lead" }, lead, feedback.element);
  fillAroundInput(panel, [head, choosing], results);
  watch([tokenizer, text, addSpecialTokens, specialTokens], update);
  watch([at], () => {
    const { start = 0, end = 0, length = 0 } = traced.value ?? {};
    const place = Math.max(0, Math.min(at.value, length - 1));
    if (requests && (panel.ariaBusy === "true" || place < start || place >= end)) update();
  });
  watch([traced, at, picked, scope], draw);
}

/** @param {Trace} trace */
function layoutOf({ text, start, end, tokens }) {
  const [ids, starts, ends] = /** @type {const} */ (["id", "start", "end"]).map((key) =>
    tokens.map((token) => token[key]),
  );
  return new Layout({ text, characters: end - start, ids, starts, ends });
}
