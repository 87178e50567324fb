/** The Vocabulary tab: every entry, to search and to filter. */

import { bind, segmented, select } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { formatNumber } from "../../ui/format.js";
import { EntryTable } from "./table.js";

/**
 * @import { Context } from "../../shell/tools.js"
 *
 * @typedef {object} Survey How many entries there are of each sort.
 * @property {Record<string, number>} kinds
 * @property {[string, number][]} scripts the commonest first
 */

const KINDS = {
  normal: "Normal",
  special: "Special",
  added: "Added",
  byte: "Byte",
  unknown: "Unknown",
};

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, { engine, tokenizer, field, watch }) {
  const query = field("query", "");
  const kind = field("kind", "", Object.keys(KINDS));
  const script = field("script", "");
  const order = field("order", "id", ["id", "longest"]);
  const feedback = new Feedback(engine);
  const indexing = new Feedback(engine);
  const found = el("p", { class: "muted", id: "vocabulary-found", role: "status" });
  const table = new EntryTable((error) => feedback.error(error, update));
  const kinds = select("Kind", kind, {});
  const scripts = select("Script", script, {});
  /** @type {Survey | undefined} */
  let survey;
  let indexed = Promise.resolve();

  const listChoices = () => {
    const counts = Object.entries(KINDS).map(([value, label]) =>
      option(value, label, survey && (survey.kinds[value] ?? 0)),
    );
    offer(kinds, counts, kind.value);
    // A link may name a script that this vocabulary lacks.
    const known = new Map(survey?.scripts);
    const names = [...new Set([...known.keys(), script.value])].filter(Boolean);
    const options = names.map((name) => option(name, name, survey && (known.get(name) ?? 0)));
    offer(scripts, options, script.value);
  };

  let surveys = 0;
  const takeSurvey = async () => {
    const [id, run] = [tokenizer.value, ++surveys];
    survey = undefined;
    listChoices();
    while (!survey) {
      // A failure shows in the search, which needs the same index.
      const answer = await engine.tool("vocabulary.survey", [id]).catch(() => null);
      if (run !== surveys) return;
      if (!answer) break;
      if (answer.kinds) survey = answer;
      else indexing.progress("Indexing", answer.progress);
    }
    indexing.clear();
    listChoices();
  };

  let requests = 0;
  const update = async () => {
    const [id, request] = [tokenizer.value, ++requests];
    const filters = { query: query.value, kind: kind.value, script: script.value };
    const args = { ...filters, order: order.value };
    panel.ariaBusy = "true";
    if (Object.values(filters).some(Boolean) || order.value !== "id") await indexed;
    if (request !== requests) return;
    const search = () => engine.tool("vocabulary.search", [id], args, { latest: "vocabulary" });
    const first = await feedback.run("Searching", search, update);
    if (request !== requests) return;
    panel.ariaBusy = "false";
    table.show(first ?? { total: 0, rows: [] }, (start) =>
      engine.tool("vocabulary.search", [id], { ...args, start }),
    );
    found.textContent = first ? describeTotal(first.total) : "";
  };

  const box = el("input", {
    type: "search",
    "aria-label": "Search by text or id",
    placeholder: "Search by text or id",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  fill(
    panel,
    el(
      "div",
      { class: "row filters" },
      bind(box, query),
      kinds,
      scripts,
      segmented("Order", order, { id: "By id", longest: "Longest first" }),
    ),
    el("div", { class: "row tally" }, found, indexing.element, feedback.element),
    table.element,
  );
  script.onChange(listChoices);
  watch([tokenizer], () => {
    indexed = takeSurvey();
  });
  watch([tokenizer, query, kind, script, order], update);
}

/**
 * @param {string} value
 * @param {string} label
 * @param {number} [count]
 */
function option(value, label, count) {
  const name = label.replaceAll("_", " ");
  return el("option", { value }, count === undefined ? name : `${name} (${formatNumber(count)})`);
}

/**
 * @param {HTMLElement} control
 * @param {HTMLOptionElement[]} options
 * @param {string} chosen
 */
function offer(control, options, chosen) {
  const list = /** @type {HTMLSelectElement} */ (control.lastElementChild);
  fill(list, option("", "All"), options).value = chosen;
}

/** @param {number} total */
function describeTotal(total) {
  if (!total) return "No entry matches. Try a shorter search, or set the filters to All.";
  return `${formatNumber(total)} ${total === 1 ? "entry" : "entries"}`;
}
