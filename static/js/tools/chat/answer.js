/** The Chat tab's result: counters, the prompt's tokens, the loss mask and the messages' counts. */

import { copyResultButton } from "../../ui/clipboard.js";
import { segmented } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { noticeList } from "../../ui/notices.js";
import { condense, runAt, runsOf } from "../../ui/tokens/runs.js";
import { tokenCard } from "../../ui/tokens/token-card.js";
import { describeMask } from "./mask.js";
import { messageTable, total } from "./table.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Marks } from "../../ui/tokens/token-pane.js"
 * @import { Answer, Prompt, Row } from "./types.js"
 */

const HIGHLIGHTS = { content: "Content", mask: "Loss mask" };
const LEGENDS = {
  content: "The messages' text is in colour, and the template's tokens are grey.",
  mask: "Tokens that are trained on are in colour, and the others are grey.",
};
const ESTIMATE =
  "OpenAI publishes no chat template. This is its published count: 3 tokens for each message, " +
  "plus its role and text, 1 for a name, and 3 to close. Tools and pictures have rules of their own.";

/** @param {Answer} answer */
export function summarize(answer) {
  const [all, content, template, pictures] = split(answer);
  const parts = `${content} of content, ${template} of template`;
  const total = `${answer.prompt ? "" : "About "}${plural(all, "token")}`;
  return `${total}: ${parts}${pictures ? `, ${pictures} of pictures` : ""}`;
}

/**
 * @param {Context} context its tokenizer is the one that the result is of
 * @param {Result<Answer>} result
 * @param {HTMLElement} editedNotice
 */
export function answerColumn(context, result, editedNotice) {
  const highlight = context.field("highlight", "content", Object.keys(HIGHLIGHTS));
  const counts = counters("Tokens", "Content", "Template", "Pictures");
  const figures = [...counts.element.children];
  const estimate = el(
    "p",
    { class: "notice" },
    el("span", {}, el("strong", {}, "Estimate. "), ESTIMATE),
  );
  const notices = noticeList();
  const card = tokenCard(context, result);
  const [legend, maskText] = [el("p", { class: "muted hint" }), el("div", { class: "stack" })];
  const copyMask = copyResultButton(result, "Copy mask", ({ prompt }) => {
    return `[${prompt?.mask.trained?.join(", ")}]`;
  });
  const copyLabels = copyResultButton(result, "Copy input_ids and labels", ({ prompt }) =>
    JSON.stringify({ input_ids: prompt?.tokens.ids, labels: prompt?.mask.labels }),
  );
  const copies = el("div", { class: "row" }, copyLabels, copyMask);
  const mask = el("section", { class: "card mask", "aria-label": "Loss mask" }, maskText, copies);
  const choice = el("div", { class: "row" }, segmented("Highlight", highlight, HIGHLIGHTS), legend);
  const drawnPrompt = el("div", { class: "stack" }, card.elements, choice, mask);
  const table = el("div", { class: "card" });

  /** @type {Answer | null} */
  let shown = null;
  const drawTokens = () => {
    const prompt = shown?.prompt;
    const masked = highlight.value === "mask";
    legend.textContent = masked ? LEGENDS.mask : LEGENDS.content;
    const marks = shown?.prompt && marksOf(shown.prompt, shown.rows, masked);
    const tokens = prompt && condense(prompt.tokens, marks?.folds ?? [], "");
    card.show(context.tokenizer.value, tokens, marks);
  };
  highlight.onChange(drawTokens);
  result.watch((answer) => {
    shown = answer;
    const prompt = answer?.prompt;
    counts.show(answer && split(answer));
    fill(counts.element, figures.slice(0, answer?.pictures.length ? undefined : -1));
    notices.show(answer?.notes ?? []);
    estimate.hidden = !answer || Boolean(prompt);
    drawnPrompt.hidden = !estimate.hidden;
    mask.hidden = !prompt;
    copies.hidden = !prompt?.mask.trained;
    fill(maskText, prompt && describeMask(prompt.mask));
    table.hidden = !answer;
    fill(table, answer && messageTable(answer));
    drawTokens();
  });
  result.feedback.element.classList.add("answer-feedback");
  const head = [counts.element, result.feedback.element, editedNotice, estimate, notices.element];
  return el("div", { class: "stack answer" }, head, drawnPrompt, table);
}

/** @param {Answer} answer */
function split({ rows, pictures }) {
  const [all, content] = [total(rows, "tokens"), total(rows, "content")];
  const inPictures = pictures.reduce((sum, tokens) => sum + tokens, 0);
  return [all, content, all - content - inPictures, inPictures];
}

/**
 * @param {Prompt} prompt
 * @param {Row[]} rows
 * @param {boolean} masked whether colour shows the loss mask, not the content
 * @returns {Marks}
 */
function marksOf({ content, owners, picturePositions, mask: { trained } }, rows, masked) {
  const coloured = masked ? (trained ?? []) : content;
  const folds = runsOf(picturePositions);
  /** @param {import("../../ui/tokens/token-view.js").TokenRange} range */
  const isColoured = ({ first, count }) =>
    runAt(folds, first) ? !masked : coloured.slice(first, first + count).includes(1);
  return {
    folds,
    classify: (range) => (isColoured(range) ? "" : `template${range.first % 2 ? " odd" : ""}`),
    facts: ({ first }) => {
      const owner = owners[first];
      /** @type {[string, string][]} */
      const facts = [["Message", owner === null ? "none" : `${owner + 1} (${rows[owner].role})`]];
      return trained ? [...facts, ["Trained on", trained[first] ? "yes" : "no"]] : facts;
    },
  };
}
