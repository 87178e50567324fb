/** The Differences view: what `tokplay diff` says of two of the compared tokenizers. */

import { drawExample } from "../../health/example.js";
import { button } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { formatNumber, formatPiece, plural } from "../../ui/format.js";
import { formatLoss } from "../../ui/lost-text.js";
import { chip } from "../../ui/tokens/chip.js";
import { closestTo } from "./closest.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Example } from "../../health/example.js"
 * @import { Child } from "../../ui/dom.js"
 * @import { Chosen } from "./choice.js"
 *
 * @typedef {{text: string, id?: number, old_id?: number, new_id?: number}} Entry
 * @typedef {{count: number, first: Entry[]}} Entries
 *
 * @typedef {object} Difference
 * @property {{answer: string, headline: string, reason: string}} verdict
 * @property {Entries} added
 * @property {Entries} removed
 * @property {Entries} moved
 * @property {{message: string, details: string[], example?: Example}[]} changed
 *
 * @typedef {object} Usage
 * @property {number} changed_rows
 * @property {number} old_tokens
 * @property {number} new_tokens
 * @property {number} old_lost_share
 * @property {number} new_lost_share
 * @property {Word[]} words
 *
 * @typedef {object} Word
 * @property {string} word
 * @property {number} occurrences
 * @property {string[]} old_text
 * @property {string[]} new_text
 * @property {number} change
 */

const SIGNED = new Intl.NumberFormat("en", { signDisplay: "exceptZero" });
const TYPING_PAUSE_MILLISECONDS = 250;

/**
 * @param {Context} context
 * @param {Field<Chosen[]>} chosen
 * @param {Field<string>} view
 */
export function mountDifferences(context, chosen, view) {
  const { engine, text } = context;
  const { pair, controls } = mountPair(context, chosen, view);
  const idsOf = () => pair.value.map(({ id }) => id);
  const difference = context.result({
    label: "Comparing the vocabularies",
    inputs: [pair],
    ask: async (task) => {
      const [old, next] = pair.value;
      if (!next) return null;
      const jinja = idsOf().every((id) => engine.entry(id).info.hasChatTemplate);
      /** @type {Difference} */
      const found = await engine.tool("compare.differences", idsOf(), {}, { ...task, jinja });
      return { ...found, question: `Can a model trained with ${old.name} use ${next.name}?` };
    },
    summary: ({ question, verdict }) => `${question} ${verdict.headline}.`,
  });
  const usage = context.result({
    label: "Comparing words",
    inputs: [pair, text],
    pause: TYPING_PAUSE_MILLISECONDS,
    /** @returns {Promise<Usage> | null} */
    ask: (task) =>
      pair.value.length && text.value
        ? engine.tool("compare.usage", idsOf(), { text: text.value }, task)
        : null,
  });

  const [lead, changes, words] = [el("div"), el("div", { class: "stack" }), el("div")];
  difference.watch((found) => {
    fill(lead, found && drawVerdict(found.question, found.verdict));
    fill(changes, found && drawChanges(found));
  });
  usage.watch((found) => fill(words, found && drawUsage(found)));

  const element = el(
    "section",
    { class: "stack differences", "aria-label": "Differences" },
    controls,
    difference.feedback.element,
    lead,
    el(
      "div",
      { class: "columns" },
      changes,
      el("div", { class: "stack" }, usage.feedback.element, words),
    ),
  );
  pair.watch(({ length }) => {
    element.hidden = !length;
  });
  return element;
}

/**
 * After a visitor's own tokenizer comes the one that it is closest to, unless just two are chosen.
 * @param {Context} context
 * @param {Chosen[]} chosen
 */
function withClosest({ engine }, chosen) {
  const own = engine.list().find((entry) => entry.own && entry.id === chosen[0]?.id);
  const closest = own && chosen.length > 2 && closestTo(own, engine.list());
  if (!closest) return chosen;
  const { id, name } = closest;
  return [chosen[0], { id, name }, ...chosen.slice(1).filter((one) => one.id !== id)];
}

/**
 * The old and the new tokenizer; none while the view is closed, or only one is chosen.
 * @param {Context} context
 * @param {Field<Chosen[]>} chosen
 * @param {Field<string>} view
 */
function mountPair(context, chosen, view) {
  const wanted = [context.field("old", ""), context.field("new", "")];
  const pair = new Field(/** @type {Chosen[]} */ ([]));
  const menus = [el("select"), el("select")];

  const update = () => {
    const offered = withClosest(context, chosen.value);
    // Of the first two, the one that was added later is taken for the new one.
    const listed = context.engine.list().map(({ id }) => id);
    // One that has left the comparison must not linger in a link.
    for (const field of wanted) {
      const hasLeft = !offered.some(({ id }) => id === field.value);
      if (hasLeft && listed.includes(field.value)) field.set("");
    }
    const usual = offered.slice(0, 2).sort((a, b) => listed.indexOf(a.id) - listed.indexOf(b.id));
    const old = offered.find(({ id }) => id === wanted[0].value) ?? usual[0];
    const others = offered.filter((one) => one !== old);
    const next = others.find(({ id }) => id === wanted[1].value) ?? others[0];
    const both = next && view.value === "differences" ? [old, next] : [];
    for (const [at, menu] of menus.entries()) {
      fill(menu, ...offered.map(({ id, name }) => el("option", { value: id }, name)));
      menu.value = both[at]?.id ?? "";
    }
    if (JSON.stringify(both) !== JSON.stringify(pair.value)) pair.set(both);
  };
  /** @param {string[]} ids */
  const choose = (ids) => {
    const both = ids[0] === ids[1] ? pair.value.map(({ id }) => id).reverse() : ids;
    for (const [at, field] of wanted.entries()) field.set(both[at]);
  };
  for (const menu of menus) {
    menu.addEventListener("change", () => choose(menus.map(({ value }) => value)));
  }
  for (const field of [chosen, view, ...wanted]) field.onChange(update);
  update();

  const controls = el(
    "div",
    { class: "row" },
    el("label", { class: "control" }, "Old", menus[0]),
    el("label", { class: "control" }, "New", menus[1]),
    button("Swap", () => choose([menus[1].value, menus[0].value])),
  );
  return { pair, controls };
}

/**
 * @param {string} question
 * @param {Difference["verdict"]} verdict
 */
function drawVerdict(question, { answer, headline, reason }) {
  return el(
    "div",
    { class: "card verdict", "data-answer": answer },
    el("h2", {}, `${question} `, el("strong", {}, `${headline}.`)),
    el("p", {}, reason),
  );
}

/** @param {Difference} difference */
function drawChanges({ added, removed, moved, changed }) {
  return [
    drawEntries("Moved", moved),
    drawEntries("Removed", removed),
    drawEntries("Added", added),
    ...changed.map(({ message, details, example }) =>
      part(
        message,
        example && drawExample(example),
        el("ul", { class: "mono" }, ...details.map((line) => el("li", {}, line))),
      ),
    ),
  ];
}

/**
 * @param {string} title
 * @param {Entries} entries
 */
function drawEntries(title, { count, first }) {
  const items = first.map(({ text, id, old_id, new_id }) =>
    el(
      "li",
      {},
      el("bdi", { class: "mono" }, formatPiece(text)),
      " ",
      el("small", {}, id ?? `${old_id} → ${new_id}`),
    ),
  );
  const rest = count - first.length;
  const more =
    rest > 0 &&
    el(
      "p",
      {},
      `And ${formatNumber(rest)} more. `,
      el("code", {}, "tokplay diff --all"),
      " lists all.",
    );
  const heading = `${title}: ${formatNumber(count)} ${count === 1 ? "entry" : "entries"}`;
  return count > 0 && part(heading, el("ul", { class: "entries" }, items), more);
}

/** @param {Usage} usage */
function drawUsage(usage) {
  const { changed_rows, old_tokens, new_tokens, old_lost_share, new_lost_share, words } = usage;
  const shares = [old_lost_share, new_lost_share];
  const lost = shares.map((share) => formatLoss(share) || "none").join(" → ");
  const heads = ["Word", "Old", "New", "Tokens"].map((name) =>
    el("th", { scope: "col", class: name === "Tokens" && "number" }, name),
  );
  const rows = words.map((word) =>
    el(
      "tr",
      {},
      el(
        "th",
        { scope: "row" },
        el("bdi", {}, word.word),
        " ",
        el("small", {}, `×${formatNumber(word.occurrences)}`),
      ),
      [word.old_text, word.new_text].map((pieces) =>
        el("td", {}, ...pieces.map((piece, at) => chip(piece, at))),
      ),
      el("td", { class: "number" }, SIGNED.format(word.change)),
    ),
  );
  return part(
    `Your text: ${formatNumber(old_tokens)} → ${plural(new_tokens, "token")}, without special tokens`,
    el("p", {}, `A model is given ${changed_rows ? "other" : "the same"} ids for it.`),
    shares.some(Boolean) &&
      el("p", { class: "loss" }, `Lost text, which makes a count too low: ${lost}.`),
    rows.length > 0 &&
      el(
        "table",
        { class: "table" },
        el("caption", {}, "The words that changed most"),
        el("thead", {}, el("tr", {}, heads)),
        el("tbody", {}, rows),
      ),
  );
}

/**
 * @param {string} heading
 * @param {...Child} content
 */
function part(heading, ...content) {
  return el("div", { class: "card stack part" }, el("h3", {}, heading), content);
}
