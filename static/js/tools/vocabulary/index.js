/** The Vocabulary tab: every entry, to search and to filter. */

import { bind, segmented, select } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";
import { exportMenu } from "./exports.js";
import { EntryTable } from "./table.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Page } from "./table.js"
 *
 * @typedef {Page & {tokenizer: string, more: (start: number, count?: number) => Promise<Page>}} Found
 *
 * @typedef {object} Survey How many entries there are of each sort.
 * @property {Record<string, number>} kinds
 * @property {[string, number][]} scripts the commonest first
 */

const ROWS_AT_ONCE = 100;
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
export function mount(panel, { engine, tokenizer, field, result }) {
  const query = field("query", "");
  const kind = field("kind", "", Object.keys(KINDS));
  const script = field("script", "");
  const order = field("order", "id", ["id", "longest"]);

  /** @type {Result<Found>} */
  const found = result({
    label: "Searching",
    inputs: [tokenizer, query, kind, script, order],
    ask: async (task) => {
      const ids = [tokenizer.value];
      const filters = { query: query.value, kind: kind.value, script: script.value };
      const args = { ...filters, order: order.value };
      // The plain list needs no index. The others wait for it here, with progress.
      if (Object.values(filters).some(Boolean) || order.value !== "id") {
        await engine.tool("vocabulary.survey", ids, {}, task);
      }
      /** @type {Found["more"]} */
      const more = (start, count = ROWS_AT_ONCE) =>
        engine.tool("vocabulary.search", ids, { ...args, start, count });
      return {
        ...(await engine.tool("vocabulary.search", ids, args, task)),
        tokenizer: ids[0],
        more,
      };
    },
  });
  const total = el("p", { class: "muted", id: "vocabulary-found", role: "status" });
  const table = new EntryTable((error) => found.feedback.error(error, () => found.refresh()));
  found.watch((first) => {
    table.show(first ?? { total: 0, rows: [] }, first?.more);
    total.textContent = first ? describeTotal(first.total) : "";
  });

  /** @type {Result<Survey>} */
  const survey = result({
    label: "Indexing",
    inputs: [tokenizer],
    // A failure shows in the search, which needs the same tokenizer.
    ask: (task) => engine.tool("vocabulary.survey", [tokenizer.value], {}, task).catch(() => null),
  });
  const kinds = select("Kind", kind, {});
  const scripts = select("Script", script, {});
  /** @param {Survey | null} counts */
  const listChoices = (counts) => {
    const ofKinds = Object.entries(KINDS).map(([value, label]) =>
      option(value, label, counts && (counts.kinds[value] ?? 0)),
    );
    offer(kinds, ofKinds, kind.value);
    // A link may name a script that this vocabulary lacks.
    const known = new Map(counts?.scripts);
    const names = [...new Set([...known.keys(), script.value])].filter(Boolean);
    const ofScripts = names.map((name) => option(name, name, counts && (known.get(name) ?? 0)));
    offer(scripts, ofScripts, script.value);
  };
  survey.watch(listChoices);
  script.onChange(() => listChoices(survey.value));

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
    el(
      "div",
      { class: "row tally" },
      total,
      found.feedback.element,
      survey.feedback.element,
      exportMenu(engine, found),
    ),
    table.element,
  );
}

/**
 * @param {string} value
 * @param {string} label
 * @param {number | null} [count]
 */
function option(value, label, count) {
  const name = label.replaceAll("_", " ");
  return el(
    "option",
    { value },
    typeof count === "number" ? `${name} (${formatNumber(count)})` : name,
  );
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
