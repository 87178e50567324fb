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

const TEXTS = ["first text", "second text"];
const TEXT_LOOKS = ["tint-0", "tint-2 second"];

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
  const facts = el("p", { class: "facts muted" });

  /**
   * @param {number} row
   * @param {number} column
   */
  const cellAt = (row, column) => {
    const id = shown?.batch.input_ids[row]?.[column];
    if (!shown || id === undefined) return null;
    const { attention_mask: masks, token_type_ids: types } = shown.batch;
    const sequence = shown.sequences[row]?.[column];
    return { id, mask: masks[row][column], type: types?.[row][column], sequence };
  };
  const describe = () => {
    const cell = pointed && cellAt(...pointed);
    if (!pointed || !cell) return fill(facts, shown && hint(shown));
    const [row, column] = pointed.map((index) => formatNumber(index + 1));
    const piece = el("bdi", { class: "mono" }, lookup.piece(cell.id));
    const role = cell.mask ? TEXTS[cell.sequence] : "padding";
    const more = [role && `, ${role}`, cell.type !== undefined && `, type ${cell.type}`];
    return fill(facts, `Row ${row}, place ${column}: id ${cell.id}, `, piece, more);
  };

  const grid = new VirtualGrid("Ids and attention mask", {
    heading: (row) => (shown ? rowHeading(shown, row) : []),
    cell: (row, column) => {
      const cell = cellAt(row, column);
      if (!cell) return [];
      const { id, mask, type, sequence } = cell;
      const tint = sequence === undefined ? `tint-${column % TINTS}` : TEXT_LOOKS[sequence];
      const look = mask ? `${tint ?? "tint-4"} ${lookup.kind(id)}` : "pad";
      const label = view.value === "ids" ? id : lookup.piece(id);
      const showsType = type !== undefined && sequence !== undefined;
      return [
        el("span", { class: `token chip ${look}`, "data-id": id }, label),
        el("small", {}, figure("mask", mask), showsType && figure("type", type)),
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
    /** @param {Grid | null} next */
    show(next) {
      shown = next;
      lookup = new Lookup(engine, next?.tokenizer ?? "", draw);
      element.hidden = !next?.length;
      draw();
    },
  };
}

/**
 * @param {"mask" | "type"} name
 * @param {number} value
 */
function figure(name, value) {
  return el("span", { class: name }, el("span", { class: "visually-hidden" }, `${name} `), value);
}

/**
 * @param {Grid} grid
 * @param {number} row
 */
function rowHeading({ lost, batch }, row) {
  const sample = batch.overflow_to_sample_mapping?.[row];
  if (sample !== undefined) {
    return [
      row + 1,
      el("small", { title: `A window of text ${sample + 1}` }, `text ${sample + 1}`),
    ];
  }
  if (!lost[row]) return [row + 1, el("small", { "aria-hidden": "true" }, "mask")];
  const title = `Truncation removed ${plural(lost[row], "token")}`;
  return [row + 1, el("small", { class: "lost", title }, `${lost[row]} cut`)];
}

/** @param {Grid} grid */
function hint({ batch, sequences }) {
  const pairs = sequences.length > 0;
  const figures = pairs && batch.token_type_ids ? "attention mask and type id" : "attention mask";
  const second = pairs ? " The second text is underlined." : "";
  return `Each cell is an id over its ${figures}.${second} Point at one to see its piece.`;
}
