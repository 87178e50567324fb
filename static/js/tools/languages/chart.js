import { bar } from "../../ui/bar.js";
import { el, fill } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Row } from "./costs.js"
 *
 * @typedef {{language: Field<string>, sort: Field<string>, descending: Field<boolean>}} Fields
 */

// Less than this is a stray character or two, which does not bend the count.
const NOTABLE_LOSS = 0.01;

/** @type {Record<string, {label: string, key: (row: Row) => number | string}>} */
const COLUMNS = {
  name: { label: "Language", key: (row) => row.name },
  ratio: { label: "Relative to English", key: (row) => row.ratio ?? Number.MAX_VALUE },
  tokens: { label: "Tokens", key: (row) => row.tokens ?? Number.MAX_VALUE },
  unknown: { label: "Unknown", key: (row) => lossOf(row) },
};
export const SORTS = Object.keys(COLUMNS);

/** @param {{unknown?: number, characters: number}} row */
const lossOf = ({ unknown = 0, characters }) => unknown / characters || 0;

/**
 * The share of the characters that became the unknown token, where that matters.
 * @param {{unknown?: number, characters: number}} row
 */
export const formatLoss = (row) =>
  lossOf(row) < NOTABLE_LOSS ? "" : `${Math.round(100 * lossOf(row))}%`;

/**
 * The cells of a row after its name: the ratio, its bar, the tokens and the loss.
 * @param {Row} row
 * @param {Row[]} rows all in the chart
 */
export function costCells(row, rows) {
  const most = Math.max(...rows.map(({ ratio }) => ratio ?? 0));
  const loss = formatLoss(row);
  return [
    el("td", { class: "number ratio" }, row.ratio === undefined ? "–" : `${row.ratio.toFixed(2)}×`),
    el("td", { class: loss ? "chart lossy" : "chart" }, bar((row.ratio ?? 0) / most)),
    el(
      "td",
      { class: "number tokens-column" },
      row.tokens === undefined ? "–" : formatNumber(row.tokens),
    ),
    el("td", { class: "number loss" }, row.tokens === undefined ? "refused" : loss),
  ];
}

/**
 * @param {string} first the first column's label
 * @param {(key: string, label: string) => Node | string} [content]
 */
export function costHeads(first, content = (_, label) => label) {
  const classes = ["", "", "number tokens-column", "number loss"];
  return SORTS.map((key, at) =>
    el(
      "th",
      { scope: "col", colspan: key === "ratio" && 2, class: classes[at] },
      content(key, at ? COLUMNS[key].label : first),
    ),
  );
}

/** A bar for each language. A column's head sorts by it, and a language's name chooses it. */
export class Chart {
  #body = el("tbody", { onkeydown: (event) => this.#step(event) });
  /** @type {Row[]} */
  #rows = [];
  #heads;
  #fields;
  #onChoose;

  /**
   * @param {Fields} fields
   * @param {() => void} onChoose
   */
  constructor(fields, onChoose) {
    const { language, sort, descending } = fields;
    this.#fields = fields;
    this.#onChoose = onChoose;
    this.#heads = costHeads(COLUMNS.name.label, (key, label) => {
      const onclick = () => {
        descending.set(sort.value === key ? !descending.value : key !== "name");
        sort.set(key);
      };
      return el("button", { type: "button", onclick }, label);
    });
    const head = el("thead", {}, el("tr", {}, this.#heads));
    const table = el("table", { class: "table costs", id: "languages-chart" }, head, this.#body);
    this.element = el("div", { class: "card scroller", hidden: true }, table);
    sort.onChange(() => this.#draw());
    descending.onChange(() => this.#draw());
    language.onChange(() => this.#markChosen());
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    this.element.hidden = !rows.length;
    this.#draw();
  }

  #draw() {
    const { language, sort, descending } = this.#fields;
    const { key } = COLUMNS[sort.value];
    const rows = this.#rows.toSorted((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
    if (descending.value) rows.reverse();
    this.#heads.forEach((head, at) => {
      const direction = descending.value ? "descending" : "ascending";
      head.ariaSort = SORTS[at] === sort.value ? direction : null;
    });
    const lines = rows.map((row) => {
      const onclick = () => {
        language.set(row.code);
        this.#onChoose();
      };
      const name = el(
        "th",
        { scope: "row" },
        el("button", { type: "button", value: row.code }, row.name),
      );
      return el("tr", { "data-language": row.code, onclick }, name, costCells(row, rows));
    });
    fill(this.#body, lines);
    this.#markChosen();
  }

  /** The list is one stop for the Tab key. */
  #markChosen() {
    const buttons = [...this.#body.querySelectorAll("button")];
    const chosen = buttons.find(({ value }) => value === this.#fields.language.value);
    for (const each of buttons) {
      each.ariaPressed = String(each === chosen);
      each.tabIndex = each === (chosen ?? buttons[0]) ? 0 : -1;
    }
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const buttons = [...this.#body.querySelectorAll("button")];
    const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const wanted = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[
      event.key
    ];
    if (wanted === undefined) return;
    event.preventDefault();
    const next = buttons[wanted] ?? buttons[at];
    next.focus();
    this.#fields.language.set(next.value);
  }
}
