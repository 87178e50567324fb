import { el, fill } from "../../ui/dom.js";
import { costCells, isUnranked } from "./cells.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Row } from "./costs.js"
 *
 * @typedef {{language: Field<string>, sort: Field<string>, descending: Field<boolean>}} Fields
 */

/**
 * By the name that links give them.
 * @type {Record<string, {label: string, classes?: string, key: (row: Row) => number | string}>}
 */
const COLUMNS = {
  name: { label: "Language", key: (row) => row.name },
  ratio: { label: "Relative to English", key: (row) => row.tokens ?? 0 },
  tokens: { label: "Tokens", classes: "number tokens-column", key: (row) => row.tokens ?? 0 },
  unknown: { label: "Lost text", classes: "number loss", key: (row) => row.lost ?? 1 },
};
export const SORTS = Object.keys(COLUMNS);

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
   * @param {(byPointer: boolean) => void} onChoose
   */
  constructor(fields, onChoose) {
    const { language, sort, descending } = fields;
    this.#fields = fields;
    this.#onChoose = onChoose;
    this.#heads = Object.entries(COLUMNS).map(([key, { label, classes }]) => {
      const onclick = () => {
        descending.set(sort.value === key ? !descending.value : key !== "name");
        sort.set(key);
      };
      const sorter = el("button", { type: "button", onclick }, label);
      return el("th", { scope: "col", colspan: key === "ratio" && 2, class: classes }, sorter);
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
    if (["ratio", "tokens"].includes(sort.value)) {
      rows.sort((a, b) => Number(isUnranked(a)) - Number(isUnranked(b)));
    }
    this.#heads.forEach((head, at) => {
      const direction = descending.value ? "descending" : "ascending";
      head.ariaSort = SORTS[at] === sort.value ? direction : null;
    });
    const lines = rows.map((row) => {
      const onclick = () => {
        this.#onChoose(true);
        language.set(row.code);
      };
      const name = el(
        "th",
        { scope: "row" },
        el("button", { type: "button", value: row.code }, row.name),
      );
      const times = row.ratio === undefined ? "–" : `${row.ratio.toFixed(2)}×`;
      const ratio = el("td", { class: "number ratio" }, times);
      const { bar, tokens, loss } = costCells(row, rows);
      return el("tr", { "data-language": row.code, onclick }, name, ratio, bar, tokens, loss);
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
    this.#onChoose(false);
    this.#fields.language.set(next.value);
  }
}
