/** Beside the chart: one language, or the visitor's corpus, in depth. */

import { button, segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { Field } from "../../ui/field.js";
import { fileButton, onTextDrop, readTextFile } from "../../ui/files.js";
import { formatCompression, formatNumber } from "../../ui/format.js";
import { costCells, costHeads, formatLoss } from "./chart.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Cost, Costs } from "./costs.js"
 *
 * @typedef {{word: string, tokens: number, times: number, total: number}} Word
 * @typedef {Cost & {characters: number, words: number, costliest: Record<string, Word[]>}} Report
 */

/**
 * @param {Context} context
 * @param {Costs} costs
 * @param {Field<string>} language
 * @param {Field<number>} counted goes up when `costs` knows more
 */
export function mountDetail(context, costs, language, counted) {
  const { engine, tokenizer, text, tool, manifest } = context;
  const rank = context.field("words", "each", ["each", "total"]);
  const corpus = new Field(/** @type {{name: string, text: string} | null} */ (null));
  const report = new Field(/** @type {Report | null} */ (null));
  const [reading, counting] = [new Feedback(engine), new Feedback(engine)];
  const title = el("h2", { id: "languages-title" });
  const rivals = el("div", { class: "card" });
  const counters = el("dl", { class: "counters" });
  const words = el("div", { class: "card words" });
  const subject = async () => corpus.value?.text ?? costs.text(language.value);

  /** @param {File[]} files */
  const readCorpus = async ([file]) => {
    const read = await reading.run(`Reading ${file.name}`, () => readTextFile(engine, file));
    if (read !== null) corpus.set({ name: file.name, text: read });
  };

  const introduce = () => {
    const languages = costs.known(manifest.default);
    if (!languages.length) return;
    const chosen = languages.find(({ code }) => code === language.value);
    if (!chosen) return language.set("kan");
    title.textContent = corpus.value?.name ?? chosen.name;
    rivals.hidden = Boolean(corpus.value);
    fill(rivals, rivalTable(context, costs, chosen.code));
  };

  let requests = 0;
  const update = async () => {
    const [id, request] = [tokenizer.value, ++requests];
    const ask = async () =>
      engine.tool("languages.report", [id], { text: await subject() }, { latest: "languages" });
    const answer = await counting.run("Counting", ask, update);
    if (request === requests) report.set(answer);
  };

  const draw = () => {
    fill(counters, counterList(report.value));
    words.hidden = !report.value?.words;
    fill(words, report.value && wordTable(report.value.costliest[rank.value]));
  };

  const tokenize = async () => {
    const found = await reading.run("Fetching the text", subject, tokenize);
    if (found === null) return;
    text.set(found);
    tool.set("tokenize");
  };
  const element = el(
    "section",
    { class: "stack detail", "aria-labelledby": title.id },
    el(
      "div",
      { class: "row" },
      title,
      manifest.tools.includes("tokenize") && button("Show its tokens", tokenize),
      fileButton("Count your own file…", readCorpus),
    ),
    reading.element,
    counting.element,
    counters,
    rivals,
    el(
      "div",
      { class: "row" },
      el("h3", { class: "heading" }, "Costliest words"),
      segmented("Rank words by", rank, { each: "Each time", total: "In all" }),
    ),
    words,
  );
  onTextDrop(element, readCorpus);
  language.onChange(() => corpus.set(null));
  context.watch([language, corpus, counted], introduce);
  context.watch([language, corpus, tokenizer], update);
  context.watch([report, rank], draw);

  const open = () => {
    corpus.set(null);
    // On a phone it stands below the chart, out of sight.
    if (title.getBoundingClientRect().top > innerHeight / 2)
      title.scrollIntoView({ block: "center" });
  };
  return { element, open };
}

/** @param {Report | null} report */
function counterList(report) {
  const values = {
    Tokens: report && formatNumber(report.tokens),
    "Per word": report && (report.words ? (report.tokens / report.words).toFixed(2) : "0"),
    Compression: report && formatCompression(report.characters, report.tokens),
    ...(report && formatLoss(report) && { Unknown: formatLoss(report) }),
  };
  return Object.entries(values).map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value ?? "–")),
  );
}

/**
 * One language with each tokenizer that has been counted.
 * @param {Context} context
 * @param {Costs} costs
 * @param {string} code
 */
function rivalTable({ engine, tokenizer }, costs, code) {
  const rows = engine.list().flatMap(({ id, name }) => {
    const row = costs.known(id).find((each) => each.code === code);
    return row ? { ...row, id, name } : [];
  });
  const lines = rows.map((row) =>
    el(
      "tr",
      { "data-tokenizer": row.id, "aria-current": row.id === tokenizer.value && "true" },
      el("th", { scope: "row" }, row.name),
      costCells(row, rows),
    ),
  );
  const head = el("thead", {}, el("tr", {}, costHeads("Tokenizer")));
  return el("table", { class: "table costs" }, head, el("tbody", {}, lines));
}

/** @param {Word[]} words */
function wordTable(words) {
  const heads = ["Word", "Tokens", "Times", "In all"].map((name, at) =>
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
