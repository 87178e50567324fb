import { announce } from "./announce.js";
import { el, fill } from "./dom.js";
import { workHistory } from "./history.js";

/** @import { Child } from "./dom.js" */

/**
 * An ordered list that a visitor edits: a card for each item, with buttons to move and remove it.
 * @template Item
 */
export class ItemList {
  element = el("ol", { class: "stack items" });
  /** @type {Item[]} */
  items = [];
  #noun;
  #draw;
  #onChange;

  /**
   * @param {string} noun
   * @param {(item: Item, name: string) => {head: Child, body: Child[]}} draw `name` is for labels
   * @param {() => void} onChange the items were added to, moved or removed
   */
  constructor(noun, draw, onChange) {
    this.#noun = noun;
    this.#draw = draw;
    this.#onChange = onChange;
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    const cards = items.map((item, index) => this.#card(item, index));
    fill(this.element, cards);
  }

  /** @param {Item} item */
  add(item) {
    this.#change([...this.items, item], this.items.length, ".item-body :is(textarea, input)");
  }

  /**
   * @param {Item} item
   * @param {number} index
   */
  #card(item, index) {
    const name = `${this.#noun} ${index + 1}`;
    const { head, body } = this.#draw(item, name);
    const others = () => this.items.toSpliced(index, 1);
    /** @param {number} step */
    const move = (step) => {
      const to = index + step;
      this.#change(others().toSpliced(to, 0, item), to, step < 0 ? ".up" : ".down");
      announce(`Moved to place ${to + 1}`);
    };
    /** @param {MouseEvent} click */
    const remove = ({ detail: clicks }) => {
      // The next card has moved under the pointer, and would get a double click's second half.
      if (clicks > 1) return;
      const next = Math.min(index, this.items.length - 2);
      workHistory.change(() => this.#change(others(), next, ".remove"));
      announce(`Removed ${name}`);
    };
    const last = this.items.length - 1;
    const actions = [
      action("up", "↑", `Move ${name} up`, index > 0 && (() => move(-1))),
      action("down", "↓", `Move ${name} down`, index < last && (() => move(1))),
      action("remove", "×", `Remove ${name}`, remove),
    ];
    return el(
      "li",
      { class: "card" },
      el("div", { class: "row item-head" }, head, el("div", { class: "row push" }, actions)),
      el("div", { class: "stack item-body" }, body),
    );
  }

  /**
   * @param {Item[]} items
   * @param {number} index the card that gets the focus, since drawing again loses it
   * @param {string} selector
   */
  #change(items, index, selector) {
    this.show(items);
    workHistory.endStep();
    this.#onChange();
    workHistory.endStep();
    const card = this.element.children[index];
    const target = card
      ? (card.querySelector(`${selector}:enabled`) ?? card.querySelector("button:enabled"))
      : this.element.nextElementSibling?.querySelector("button");
    if (target instanceof HTMLElement) target.focus();
  }
}

/**
 * @param {string} kind
 * @param {string} sign
 * @param {string} label
 * @param {((click: MouseEvent) => void) | false} onclick false where it cannot be done
 */
function action(kind, sign, label, onclick) {
  const attributes = { type: "button", "aria-label": label, title: label, disabled: !onclick };
  return el("button", { ...attributes, class: `button icon ${kind}`, onclick }, sign);
}
