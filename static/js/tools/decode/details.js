import { el, fill } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";
import { plainTextCard } from "../../ui/plain-text.js";
import { Lookup } from "../../ui/tokens/lookup.js";
import { assignTints } from "../../ui/tokens/tints.js";
import { VirtualList } from "../../ui/virtual-list.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Difference, Row } from "./index.js"
 */

const IGNORED_LABEL = -100;
const CHIPS_PER_BLOCK = 100;
const MOST_IN_DIFFERENCE = 24;
/** @type {Row} */
const NO_ROW = { ids: [], text: "", differences: [], refusal: null };

/**
 * One row: its text, its tokens, and where encoding the text would give others.
 * @param {Engine} engine
 */
export function rowDetails(engine) {
  let row = NO_ROW;
  let lookup = new Lookup(engine, "", () => {});
  let tints = assignTints(row.ids);
  let differs = new Uint8Array();
  /** Where each chip starts. A run of padding or ignored labels is one chip. @type {number[]} */
  let starts = [];

  /**
   * @param {number} id
   * @param {string} classes
   */
  const chip = (id, classes, times = 1) =>
    el(
      "span",
      { class: `token chip ${lookup.kind(id)} ${classes}`, "data-id": id },
      el("bdi", {}, lookup.piece(id)),
      el("small", {}, id, times > 1 && ` × ${formatNumber(times)}`),
    );
  /**
   * @param {string} term
   * @param {number[]} ids
   * @param {string} tint
   */
  const side = (term, ids, tint) => {
    const chips = ids.slice(0, MOST_IN_DIFFERENCE).map((id) => chip(id, tint));
    const more = ids.length - chips.length;
    const rest = more ? `and ${formatNumber(more)} more` : !ids.length && "nothing";
    return [el("dt", {}, term), el("dd", {}, chips, rest)];
  };
  /** @param {Difference} difference */
  const drawDifference = ({ from, to, again }) =>
    el(
      "dl",
      { class: "difference" },
      side(`From token ${formatNumber(from + 1)}`, row.ids.slice(from, to), "tint-1"),
      side("Re-encoded", again, "tint-2"),
    );
  /** @param {number} block */
  const drawBlock = (block) => {
    const first = block * CHIPS_PER_BLOCK;
    const chips = starts.slice(first, first + CHIPS_PER_BLOCK).map((at, inBlock) => {
      const id = row.ids[at];
      const times = (starts[first + inBlock + 1] ?? row.ids.length) - at;
      if (id === IGNORED_LABEL) return gapChip(times);
      return chip(id, `tint-${tints[at]}${differs[at] ? " recut" : ""}`, times);
    });
    return el("div", {}, chips);
  };

  const text = plainTextCard("Decoded text");
  const tokens = scroller("Tokens", "pasted");
  const changes = scroller("Differences", "differences");
  const tokenList = new VirtualList(tokens, drawBlock);
  const changeList = new VirtualList(changes, (index) => drawDifference(row.differences[index]));
  const verdict = el("p", { class: "verdict" });
  const draw = () => {
    changes.hidden = !row.differences.length;
    tokenList.show(Math.ceil(starts.length / CHIPS_PER_BLOCK));
    changeList.show(row.differences.length);
  };

  const actions = el("div", { class: "row push" });
  const element = el(
    "div",
    { class: "stack", hidden: true },
    el("div", { class: "row" }, el("h2", { class: "heading" }, "Text"), actions),
    text.element,
    el("h2", { class: "heading" }, "Tokens"),
    tokens,
    el("h2", { class: "heading" }, "Re-encoding"),
    verdict,
    changes,
  );
  return {
    element,
    actions,
    /**
     * @param {string} tokenizer
     * @param {Row} [next]
     */
    show(tokenizer, next = NO_ROW) {
      row = next;
      lookup = new Lookup(engine, tokenizer, draw);
      tints = assignTints(row.ids);
      const folds = new Set([IGNORED_LABEL, ...(row.padding ?? [])]);
      starts = [...row.ids.keys()].filter(
        (at) => !folds.has(row.ids[at]) || row.ids[at - 1] !== row.ids[at],
      );
      differs = new Uint8Array(row.ids.length);
      for (const { from, to } of row.differences) differs.fill(1, from, to);
      element.hidden = row === NO_ROW;
      text.show(row.folded ?? row.text);
      fill(verdict, verdictOn(row));
      draw();
    },
  };
}

/**
 * @param {string} label
 * @param {string} kind
 */
function scroller(label, kind) {
  return el("div", {
    class: `card chips ${kind}`,
    role: "group",
    "aria-label": label,
    tabindex: 0,
  });
}

/** @param {number} count */
function gapChip(count) {
  const title = `${plural(count, "label")} that training ignores`;
  const times = el("small", {}, `× ${formatNumber(count)}`);
  return el("span", { class: "token chip gap", title }, IGNORED_LABEL, times);
}

/** @param {Row} row */
function verdictOn({ ids, differences, refusal }) {
  if (refusal) return `The text cannot be encoded again. ${refusal}`;
  const subject = ids.includes(IGNORED_LABEL) ? "the text around the gaps" : "this text";
  if (!differences.length) return `Encoding ${subject} gives the same ids.`;
  return `Encoding ${subject} gives other ids in ${plural(differences.length, "place")}.`;
}
