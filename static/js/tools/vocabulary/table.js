import { el } from "../../ui/dom.js";
import { formatBytes, formatPiece } from "../../ui/format.js";
import { chip } from "../../ui/tokens/chip.js";
import { VirtualList } from "../../ui/virtual-list.js";

/**
 * @typedef {object} Row
 * @property {number} id
 * @property {string} piece
 * @property {string} text
 * @property {number} length in whole characters
 * @property {number[]} bytes
 * @property {string} kind
 * @property {string} script
 *
 * @typedef {{total: number, rows: Row[]}} Page
 */

const COLUMNS = ["Id", "Piece", "Text", "Length", "Bytes", "Kind", "Script"];
const ROWS_BEHIND = 25;
const MOST_ROWS_KEPT = 5000;

/** A table that holds only the rows in view, and asks for them as it scrolls. */
export class EntryTable {
  #viewport = el("div", { class: "rows", role: "rowgroup", tabindex: 0, "aria-label": "Entries" });
  #list = new VirtualList(this.#viewport, (index, old) => this.#draw(index, old));
  /** @type {Map<number, Row>} */
  #rows = new Map();
  /** @type {WeakMap<HTMLElement, Row | undefined>} */
  #drawn = new WeakMap();
  /** @type {((start: number) => Promise<Page>) | undefined} */
  #fetch;
  #fetching = false;
  #total = 0;
  #onError;

  /** @param {(error: unknown) => void} onError */
  constructor(onError) {
    this.#onError = onError;
    const heads = COLUMNS.map((name) => el("div", { role: "columnheader" }, name));
    const head = el("div", { class: "entry", role: "row", "aria-rowindex": 1 }, heads);
    this.element = el(
      "div",
      { class: "card entries", role: "table", "aria-label": "Vocabulary" },
      el("div", { class: "head", role: "rowgroup" }, head),
      this.#viewport,
    );
    this.element.hidden = true;
    // The browser's own smooth scroll stops short when rows arrive on its way.
    this.#viewport.addEventListener("keydown", (event) => {
      const index = { Home: 0, End: this.#total - 1 }[event.key];
      if (index === undefined) return;
      event.preventDefault();
      this.#list.reveal(index);
    });
  }

  /**
   * @param {Page} first
   * @param {(start: number) => Promise<Page>} [fetch]
   */
  show({ total, rows }, fetch) {
    this.#fetch = fetch;
    this.#total = total;
    this.#rows = new Map(rows.entries());
    this.element.hidden = !total;
    this.element.ariaRowCount = String(total + 1);
    this.#list.show(total);
    this.#viewport.scrollTop = 0;
  }

  /**
   * @param {number} index
   * @param {HTMLElement} [old]
   */
  #draw(index, old) {
    const row = this.#rows.get(index);
    if (!row) queueMicrotask(() => this.#fetchMissing());
    if (old && this.#drawn.get(old) === row) return old;
    const cells = row
      ? [
          row.id,
          chip(row.piece, row.id, row.kind),
          el("bdi", {}, formatPiece(row.text)),
          row.length,
          formatBytes(row.bytes),
          row.kind,
          row.script === "None" ? "" : row.script.replaceAll("_", " "),
        ]
      : ["…"];
    const element = el(
      "div",
      { class: "entry", role: "row", "aria-rowindex": index + 2 },
      cells.map((cell) => el("div", { role: "cell" }, cell)),
    );
    this.#drawn.set(element, row);
    return element;
  }

  /** One request at a time, each for where the scrolling has got to by then. */
  async #fetchMissing() {
    const fetch = this.#fetch;
    const missing = this.#list.drawn().find(([index]) => !this.#rows.has(index))?.[0];
    if (this.#fetching || !fetch || missing === undefined) return;
    const start = Math.max(0, missing - ROWS_BEHIND);
    this.#fetching = true;
    try {
      const { rows } = await fetch(start);
      if (fetch === this.#fetch) {
        if (this.#rows.size > MOST_ROWS_KEPT) this.#rows.clear();
        for (const [offset, row] of rows.entries()) this.#rows.set(start + offset, row);
      }
      this.#list.show(this.#total);
    } catch (error) {
      this.#onError(error);
    } finally {
      this.#fetching = false;
    }
  }
}
