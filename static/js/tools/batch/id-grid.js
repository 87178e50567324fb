import { el, fill } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";
import { Lookup } from "../../ui/tokens/lookup.js";
import { TINTS } from "../../ui/tokens/tints.js";
import { VirtualGrid } from "./virtual-grid.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Grid } from "./index.js"
 */

const HINT = "Each cell is an id over its attention mask. Point at one to see its piece.";

/**
 * The ids with their mask, over the facts on the cell that is pointed at.
 * @param {Engine} engine
 * @param {Field<string>} view
 */
export function idGrid(engine, view) {
  /** @type {Grid | null} */
  let shown = null;
  let lookup = new Lookup(engine, "", () => {});
  /** @type {[row: number, column: number] | null} */
  let pointed = null;
  const facts = el("p", { class: "facts muted" }, HINT);

  /**
   * @param {number} row
   * @param {number} column
   */
  const cellAt = (row, column) => {
    const id = shown?.batch.input_ids[row]?.[column];
    return id === undefined ? null : { id, mask: shown?.batch.attention_mask[row][column] };
  };
  const describe = () => {
    const cell = pointed && cellAt(...pointed);
    if (!pointed || !cell) return fill(facts, HINT);
    const [row, column] = pointed.map((index) => formatNumber(index + 1));
    const piece = el("bdi", { class: "mono" }, lookup.piece(cell.id));
    const role = cell.mask ? "" : ", padding";
    return fill(facts, `Row ${row}, place ${column}: id ${cell.id}, `, piece, role);
  };

  const grid = new VirtualGrid("Ids and attention mask", {
    heading: (row) => {
      const lost = shown?.lost[row];
      if (!lost) return [row + 1, el("small", { "aria-hidden": "true" }, "mask")];
      const title = `Truncation took ${plural(lost, "token")}`;
      return [row + 1, el("small", { class: "lost", title }, `${lost} cut`)];
    },
    cell: (row, column) => {
      const cell = cellAt(row, column);
      if (!cell) return [];
      const look = cell.mask ? `tint-${column % TINTS} ${lookup.kind(cell.id)}` : "pad";
      const label = view.value === "ids" ? cell.id : lookup.piece(cell.id);
      return [
        el("span", { class: `token chip ${look}`, "data-id": cell.id }, label),
        el(
          "small",
          { class: "mask" },
          el("span", { class: "visually-hidden" }, "mask "),
          cell.mask,
        ),
      ];
    },
    onPoint: (place) => {
      pointed = place;
      describe();
    },
  });
  const draw = () => {
    grid.show(shown?.lost.length ?? 0, shown?.length ?? 0, view.value === "ids" ? 68 : 96);
    describe();
  };
  view.onChange(draw);

  const element = el("div", { class: "card", hidden: true }, grid.element, facts);
  return {
    element,
    /**
     * @param {string} tokenizer
     * @param {Grid | null} next
     */
    show(tokenizer, next) {
      shown = next;
      lookup = new Lookup(engine, tokenizer, draw);
      element.hidden = !next?.length;
      draw();
    },
  };
}
