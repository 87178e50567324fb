import { el } from "../../ui/dom.js";

/**
 * @import { Child } from "../../ui/dom.js"
 *
 * @typedef {object} Source
 * @property {(row: number) => Child[]} heading
 * @property {(row: number, column: number) => Child[]} cell
 * @property {(place: [row: number, column: number] | null) => void} onPoint
 */

const ROW_PIXELS = 48;
const HEADING_PIXELS = 52;
// Firefox lays out nothing larger than about 17 million pixels.
const MAX_PIXELS = 8_000_000;

/** Equal cells along one direction. Past MAX_PIXELS, a pixel of scrolling passes several. */
class Axis {
  /**
   * @param {number} count
   * @param {number} size of a cell
   */
  constructor(count, size) {
    this.count = count;
    this.size = size;
    this.extent = Math.min(count * size, MAX_PIXELS);
  }

  /**
   * The cells in view, and where the first of them starts.
   * @param {number} scroll
   * @param {number} room
   */
  visible(scroll, room) {
    const offset = scroll * this.#pace(room);
    const first = Math.floor(offset / this.size);
    const end = Math.min(this.count, Math.ceil((offset + room) / this.size));
    const indices = Array.from({ length: end - first }, (_, at) => first + at);
    return { indices, start: first * this.size - offset };
  }

  /**
   * The nearest scroll position at which a cell is in view.
   * @param {number} index
   * @param {number} scroll
   * @param {number} room
   */
  reveal(index, scroll, room) {
    const pace = this.#pace(room);
    const least = Math.ceil(((index + 1) * this.size - room) / pace);
    return Math.min(Math.max(scroll, least), Math.floor((index * this.size) / pace));
  }

  /** @param {number} room */
  #pace(room) {
    return this.extent > room ? (this.count * this.size - room) / (this.extent - room) : 1;
  }
}

/** A grid that draws only the cells in view. Arrow keys, Home, End and the page keys move in it. */
export class VirtualGrid {
  #rows = new Axis(0, ROW_PIXELS);
  #columns = new Axis(0, 1);
  #active = [0, 0];
  #window = el("div", { class: "window", role: "rowgroup" });
  #extent = el("div", {}, this.#window);
  #source;

  /**
   * @param {string} label for screen readers
   * @param {Source} source
   */
  constructor(label, source) {
    this.#source = source;
    const attributes = { role: "grid", "aria-label": label, "aria-readonly": "true", tabindex: 0 };
    const element = el("div", { class: "grid", ...attributes }, this.#extent);
    this.element = element;
    element.style.setProperty("--row", `${ROW_PIXELS}px`);
    element.style.setProperty("--heading", `${HEADING_PIXELS}px`);
    element.addEventListener("scroll", () => this.#draw(), { passive: true });
    element.addEventListener("keydown", (event) => this.#step(event));
    element.addEventListener("pointerleave", () => source.onPoint(null));
    new ResizeObserver(() => requestAnimationFrame(() => this.#draw())).observe(element);
  }

  /**
   * @param {number} rows
   * @param {number} columns
   * @param {number} width of a column, in pixels
   */
  show(rows, columns, width) {
    this.#rows = new Axis(rows, ROW_PIXELS);
    this.#columns = new Axis(columns, width);
    this.#active = this.#within(this.#active[0], this.#active[1]);
    Object.assign(this.element, { ariaRowCount: rows, ariaColCount: columns + 1 });
    this.element.style.setProperty("--column", `${width}px`);
    this.#window.replaceChildren();
    // Left at its old size, the window would hold a smaller grid's scroll range open.
    Object.assign(this.#window.style, { width: "0", height: "0" });
    this.#extent.style.height = `${this.#rows.extent}px`;
    this.#extent.style.width = `${this.#columns.extent + HEADING_PIXELS}px`;
    this.#draw();
  }

  /**
   * @param {number} row
   * @param {number} column
   * @returns {[number, number]}
   */
  #within(row, column) {
    return [
      Math.max(0, Math.min(this.#rows.count - 1, row)),
      Math.max(0, Math.min(this.#columns.count - 1, column)),
    ];
  }

  #draw() {
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.element;
    const rows = this.#rows.visible(Math.max(0, scrollTop), clientHeight);
    const columns = this.#columns.visible(Math.max(0, scrollLeft), clientWidth - HEADING_PIXELS);
    const { style } = this.#window;
    style.width = `${Math.min(clientWidth, this.#columns.extent + HEADING_PIXELS)}px`;
    style.height = `${Math.min(clientHeight, this.#rows.extent)}px`;
    slide(this.#window, 0, rows.indices, (row) => this.#row(row)).forEach((element, at) => {
      slide(element, 1, columns.indices, (column) => this.#cell(rows.indices[at], column));
      element.style.marginTop = at ? "" : `${rows.start}px`;
      const heading = /** @type {HTMLElement} */ (element.firstChild);
      heading.style.marginRight = `${columns.start}px`;
    });

    const [row, column] = this.#active;
    const active = this.#window.querySelector(`#batch-cell-${row}-${column}`);
    this.#window.querySelector(".active")?.classList.remove("active");
    active?.classList.add("active");
    if (active) this.element.setAttribute("aria-activedescendant", active.id);
    else this.element.removeAttribute("aria-activedescendant");
  }

  /** @param {number} row */
  #row(row) {
    const heading = el("div", { role: "rowheader", "aria-colindex": 1 }, this.#source.heading(row));
    return el("div", { role: "row", "aria-rowindex": row + 1, "data-index": row }, heading);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #cell(row, column) {
    const attributes = {
      role: "gridcell",
      id: `batch-cell-${row}-${column}`,
      "aria-colindex": column + 2,
      "data-index": column,
      onpointerenter: () => this.#source.onPoint([row, column]),
      onclick: () => this.#activate(row, column),
    };
    return el("div", attributes, this.#source.cell(row, column));
  }

  /**
   * @param {number} wantedRow
   * @param {number} wantedColumn
   */
  #activate(wantedRow, wantedColumn) {
    const [row, column] = this.#within(wantedRow, wantedColumn);
    const { element } = this;
    const room = element.clientWidth - HEADING_PIXELS;
    this.#active = [row, column];
    element.scrollTop = this.#rows.reveal(row, element.scrollTop, element.clientHeight);
    element.scrollLeft = this.#columns.reveal(column, element.scrollLeft, room);
    this.#draw();
    this.#source.onPoint([row, column]);
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const page = Math.floor(this.element.clientHeight / ROW_PIXELS);
    const allRows = event.ctrlKey ? Infinity : 0;
    const step = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [-allRows, -Infinity],
      End: [allRows, Infinity],
    }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#activate(this.#active[0] + step[0], this.#active[1] + step[1]);
  }
}

/**
 * Make a parent's children those of `indices`, leaving alone the ones that it has already.
 * @param {HTMLElement} parent
 * @param {number} fixed how many leading children are not part of this
 * @param {number[]} indices consecutive
 * @param {(index: number) => HTMLElement} make gives an element with its `data-index`
 */
function slide(parent, fixed, indices, make) {
  const children = () => /** @type {HTMLElement[]} */ ([...parent.children].slice(fixed));
  for (const child of children()) {
    if (!indices.includes(Number(child.dataset.index))) child.remove();
  }
  const kept = children();
  const first = kept.length ? indices.indexOf(Number(kept[0].dataset.index)) : 0;
  kept[0]?.before(...indices.slice(0, first).map(make));
  parent.append(...indices.slice(first + kept.length).map(make));
  return children();
}
