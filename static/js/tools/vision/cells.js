/** A model's tiles and cells, drawn over the picture and tied to their tokens. */

import { segmented } from "../../ui/controls.js";
import { el } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { formatNumber } from "../../ui/format.js";
import { firstIndex } from "../../ui/tokens/offsets.js";
import { cornersOf } from "./stage.js";

/**
 * @import { Point, Stage } from "./stage.js"
 *
 * @typedef {object} Grid A tile or an overview, as tokplay_core.page.vision.lay_out gives it.
 * @property {number} columns
 * @property {number} rows
 * @property {number[]} box
 * @property {boolean} isOverview
 * @property {number[]} tokens the position in the prompt of each cell's token, row by row
 *
 * @typedef {{grid: Grid, index: number}} Cell
 */

const LAYERS = { tiles: "Tiles", overview: "Overview" };
const HINT = "Point at a cell or a token to find the other.";

export class Cells {
  /** The pointer has reached the cell of this token. @type {(position: number) => void} */
  onPoint = () => {};
  /** @type {Grid[]} */
  #grids = [];
  #layer = new Field("tiles");
  #caption = el("span", { class: "muted hint" }, HINT);
  #choice = segmented("Part of the prompt", this.#layer, LAYERS);
  element = el("div", { class: "row cell-bar" }, this.#choice, this.#caption);
  #draw;

  /** @param {Stage} stage */
  constructor(stage) {
    const [cells, tiles, marked] = ["cells", "tiles", "marked"].map((name) => stage.layer(name));
    this.#draw = { cells, tiles, marked };
    this.#layer.onChange(() => this.show(this.#grids));
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
      stage.element.addEventListener(type, (event) => {
        const cell = this.#cellAt(stage.pointOf(event));
        if (cell) this.onPoint(cell.grid.tokens[cell.index]);
      });
    }
  }

  /** @param {Grid[]} grids */
  show(grids) {
    this.#grids = grids;
    this.#choice.hidden = !grids.some((grid) => grid.isOverview);
    this.#draw.cells(this.#shown().flatMap(linesOf));
    this.#draw.tiles(this.#shown().map(({ box }) => cornersOf(box)));
    this.mark(-1);
  }

  /** @param {number} position a token's. One that has no cell clears the mark. */
  mark(position) {
    const cell = this.#cellOf(position);
    if (cell) this.#layer.set(cell.grid.isOverview ? "overview" : "tiles");
    this.#draw.marked(cell ? [outlineOf(cell)] : []);
    const place = this.describe(position);
    this.#caption.textContent = place ? `Token ${formatNumber(position + 1)}: ${place}` : HINT;
  }

  /**
   * "tile 3, row 1, column 8", or nothing for a token that has no cell.
   * @param {number} position
   */
  describe(position) {
    const cell = this.#cellOf(position);
    if (!cell) return "";
    const { grid, index } = cell;
    const tiles = this.#grids.filter((other) => !other.isOverview);
    const place = `row ${Math.floor(index / grid.columns) + 1}, column ${(index % grid.columns) + 1}`;
    if (grid.isOverview) return `overview, ${place}`;
    return tiles.length > 1 ? `tile ${tiles.indexOf(grid) + 1}, ${place}` : place;
  }

  #shown() {
    const overview = !this.#choice.hidden && this.#layer.value === "overview";
    return this.#grids.filter((grid) => grid.isOverview === overview);
  }

  /**
   * @param {number} position
   * @returns {Cell | undefined}
   */
  #cellOf(position) {
    for (const grid of this.#grids) {
      const index = firstIndex(grid.tokens.length, (at) => grid.tokens[at] >= position);
      if (grid.tokens[index] === position) return { grid, index };
    }
  }

  /**
   * @param {Point} point
   * @returns {Cell | undefined}
   */
  #cellAt([x, y]) {
    for (const grid of this.#shown()) {
      const [left, top, right, bottom] = grid.box;
      if (x < left || x >= right || y < top || y >= bottom) continue;
      const column = Math.floor((grid.columns * (x - left)) / (right - left));
      const row = Math.floor((grid.rows * (y - top)) / (bottom - top));
      const index = row * grid.columns + column;
      if (index < grid.tokens.length) return { grid, index };
    }
  }
}

/**
 * @param {Grid} grid
 * @param {number} column
 * @param {number} row
 * @returns {Point} the top left corner of that cell
 */
function cornerOf({ box: [left, top, right, bottom], columns, rows }, column, row) {
  return [left + ((right - left) * column) / columns, top + ((bottom - top) * row) / rows];
}

/** @param {Cell} cell */
function outlineOf({ grid, index }) {
  const [column, row] = [index % grid.columns, Math.floor(index / grid.columns)];
  return cornersOf([...cornerOf(grid, column, row), ...cornerOf(grid, column + 1, row + 1)]);
}

/** @param {Grid} grid */
function linesOf(grid) {
  const lines = [];
  for (let column = 1; column < grid.columns; column++) {
    lines.push([cornerOf(grid, column, 0), cornerOf(grid, column, grid.rows)]);
  }
  for (let row = 1; row < grid.rows; row++) {
    lines.push([cornerOf(grid, 0, row), cornerOf(grid, grid.columns, row)]);
  }
  return lines;
}
