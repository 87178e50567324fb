/** Beside the chart: one language, or the visitor's corpus, in depth. */

import { button, segmented } from "../../ui/controls.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { fileButton } from "../../ui/files.js";
import { formatCompression, formatNumber } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { formatLoss, isLossy } from "../../ui/lost-text.js";
import { undoButtons } from "../../ui/undo.js";
import { mountRivals } from "./rivals.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Corpus, Costs, Subject } from "./costs.js"
 *
 * @typedef {{word: string, tokens: number, times: number, total: number}} Word
 * @typedef {object} Report
 * @property {number} tokens
 * @property {number} characters
 * @property {number} words
 * @property {{tokens_per_word: number, lost_share: number}} figures
 * @property {Record<string, Word[]>} costliest
 */

// Longer "words" are phrases of a script that is written without spaces.
const LONGEST_MEAN_WORD = 20;

/**
 * @param {Context} context
 * @param {Costs} costs
 * @param {Field<string>} language
 */
export function mountDetail(context, costs, language) {
  const { engine, manifest } = context;
  const rank = context.field("words", "each", ["each", "total"]);
  /** @type {Field<Corpus | null>} */
  const corpus = context.fileField();
  const reading = new Feedback(engine);
  const title = el("h2", { id: "languages-title" });

  /** @type {Result<Subject>} */
  const subject = context.result({
    label: "Loading the languages",
    inputs: [language, corpus],
    ask: async () => {
      const all = await costs.languages();
      return corpus.value ?? all.find(({ code }) => code === language.value) ?? all[0];
    },
  });
  subject.watch((value) => fill(title, value?.name ?? "–"));

  const report = mountReport(context, costs, subject, rank);
  const tokenize = button("Show its tokens", () => {});
  subject.onClick(tokenize, async function show(chosen) {
    const fetchText = () => costs.text(chosen);
    const text = await reading.run("Fetching the text", fetchText, () => show(chosen));
    if (text !== null) context.open({ tool: "tokenize", text });
  });

  /** @param {File[]} files */
  const openCorpus = async ([file]) => {
    const { name } = file;
    const text = await reading.run(`Reading ${name}`, (task) =>
      engine.tool("corpus.text_of", [], { files: [file] }, task),
    );
    if (text === null) return;
    workHistory.change(() => corpus.set({ name, text }));
    reveal();
  };
  const closeCorpus = () => {
    reading.reset();
    if (corpus.value) workHistory.change(() => corpus.set(null));
  };
  const reveal = () => {
    // On a phone it stands below the chart, out of sight.
    if (title.getBoundingClientRect().top > innerHeight / 2) {
      title.scrollIntoView({ block: "center" });
    }
  };

  const element = el(
    "section",
    { class: "stack detail", "aria-labelledby": title.id },
    el(
      "div",
      { class: "row" },
      title,
      ...undoButtons(),
      manifest.tools.includes("tokenize") && tokenize,
      fileButton("Count your own file…", openCorpus),
    ),
    reading.element,
    report.figures,
    mountRivals(context, costs, subject),
    el(
      "div",
      { class: "row" },
      el("h3", { class: "heading" }, "Costliest words"),
      segmented("Rank words by", rank, { each: "Per occurrence", total: "Total" }),
    ),
    report.words,
  );
  return { element, openCorpus, closeCorpus, reveal };
}

/**
 * @param {Context} context
 * @param {Costs} costs
 * @param {Result<Subject>} subject
 * @param {Field<string>} rank
 */
function mountReport({ engine, tokenizer, result }, costs, subject, rank) {
  /** @type {Result<Report>} */
  const report = result({
    label: "Counting",
    inputs: [tokenizer, subject],
    ask: async (task) => {
      const [id, text] = [
        tokenizer.value,
        await costs.text(/** @type {Subject} */ (subject.value)),
      ];
      return engine.tool("languages.report", [id], { text }, task);
    },
  });
  const figures = counters("Tokens", "Per word", ["Compression", "characters per token"]);
  const method = el(
    "p",
    { class: "muted hint" },
    "Counted as plain text: no start, end or other special tokens are added.",
  );
  const loss = el("p", { class: "notice", id: "languages-loss" });
  const words = el("div", { class: "card words" });

  /** @type {Report | null} */
  let shown = null;
  const drawWords = () => {
    words.hidden = !shown?.costliest[rank.value].length;
    fill(words, shown && wordTable(shown.costliest[rank.value]));
  };
  report.watch((value) => {
    shown = value;
    figures.show(value && counterValues(value));
    const share = value?.figures.lost_share ?? 0;
    loss.hidden = !isLossy(share);
    loss.textContent =
      `${formatLoss(share)} of this text is lost: it becomes the unknown token, or no token ` +
      "at all. The count only looks low.";
    drawWords();
  });
  rank.onChange(drawWords);
  return { figures: [report.feedback.element, figures.element, method, loss], words };
}

/** @param {Report} report */
function counterValues({ tokens, characters, words, figures }) {
  const hasWords = characters <= LONGEST_MEAN_WORD * words;
  const perWord = hasWords ? figures.tokens_per_word.toFixed(2) : "–";
  return [tokens, perWord, formatCompression(characters, tokens)];
}

/** @param {Word[]} words */
function wordTable(words) {
  const heads = ["Word", "Tokens", "Occurrences", "Total"].map((name, at) =>
    el("th", { scope: "col", class: at > 0 && "number" }, name),
  );
  const lines = words.map(({ word, tokens, times, total }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("bdi", {}, word)),
      [tokens, times, total].map((value) => el("td", { class: "number" }, formatNumber(value))),
    ),
  );
  const head = el("thead", {}, el("tr", {}, heads));
  return el("table", { class: "table", id: "languages-words" }, head, el("tbody", {}, lines));
}
