import { el } from "../../ui/dom.js";
import { formatPiece, plural } from "../../ui/format.js";
import { VirtualList } from "../../ui/virtual-list.js";

/**
 * @import { Field } from "../../ui/field.js"
 * @import { Row } from "./index.js"
 */

const PREVIEW = 200;
const PAGE = 6;

/**
 * The start of every row's text, for choosing one. It is hidden unless there are several.
 * @param {Field<number>} number the chosen row, counting from 1
 * @param {(tokenizer: string, row: Row | undefined) => void} onChoose
 */
export function rowPicker(number, onChoose) {
  let tokenizer = "";
  /** @type {Row[]} */
  let rows = [];
  /** @param {number} index */
  const within = (index) => Math.max(0, Math.min(rows.length - 1, index));
  const chosen = () => within(number.value - 1);

  const attributes = { role: "listbox", "aria-label": "Rows", tabindex: 0, hidden: true };
  const element = el("div", { class: "card rows", ...attributes });
  const list = new VirtualList(element, (index) =>
    el(
      "div",
      {
        role: "option",
        id: `decode-row-${index}`,
        "aria-selected": `${index === chosen()}`,
        "aria-posinset": index + 1,
        "aria-setsize": rows.length,
        onclick: () => number.set(index + 1),
      },
      el("span", { class: "muted" }, index + 1),
      el(
        "bdi",
        { class: "mono" },
        formatPiece((rows[index].folded ?? rows[index].text).slice(0, PREVIEW)),
      ),
      rows[index].differences.length > 0 && el("span", { class: "differs" }, "differs"),
      el("span", { class: "muted" }, plural(rows[index].ids.length, "id")),
    ),
  );

  const draw = () => {
    element.hidden = rows.length < 2;
    list.show(rows.length);
    list.reveal(chosen());
    element.setAttribute("aria-activedescendant", `decode-row-${chosen()}`);
    onChoose(tokenizer, rows[chosen()]);
  };
  number.onChange(draw);
  element.addEventListener("keydown", (event) => {
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE, PageDown: PAGE };
    const step = { ...steps, Home: -rows.length, End: rows.length }[event.key];
    if (!step) return;
    event.preventDefault();
    number.set(within(chosen() + step) + 1);
  });

  return {
    element,
    /** @returns {Row | undefined} */
    chosen: () => rows[chosen()],
    /**
     * @param {string} id the tokenizer's
     * @param {Row[]} next
     */
    show(id, next) {
      tokenizer = id;
      rows = next;
      draw();
    },
  };
}
