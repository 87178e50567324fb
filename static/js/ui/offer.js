import { button } from "./controls.js";
import { el, fill, find } from "./dom.js";

/**
 * @import { Entry } from "../engine/types.js"
 * @import { Context } from "../shell/tools.js"
 */

const MOST_OFFERED = 3;

/**
 * Says what the chosen tokenizer lacks, and offers those that have it.
 * @param {HTMLElement} panel takes the focus from a button that is about to go
 * @param {Context} context
 * @param {object} need
 * @param {string} need.lack follows the tokenizer's name
 * @param {(entry: Entry) => unknown} need.has
 * @param {string} need.otherwise what to do in a site where none has it
 */
export function tokenizerOffer(panel, { engine, tokenizer }, { lack, has, otherwise }) {
  const element = el("div", { class: "card stack offer", role: "status", hidden: true });
  /** @param {Entry} entry */
  const choice = ({ id, name }) => {
    const use = button(`Use ${name}`, () => {
      panel.tabIndex = -1;
      panel.focus({ preventScroll: true });
      tokenizer.set(id);
    });
    use.classList.add("primary");
    return use;
  };
  return {
    element,
    /** @param {boolean} lacking */
    show(lacking) {
      element.hidden = !lacking;
      if (!lacking) return;
      const chosen = engine.list().find(({ id }) => id === tokenizer.value);
      const choices = engine.list().filter(has).slice(0, MOST_OFFERED).map(choice);
      const addOwn = button("Add your own…", () => find("#own-open").click());
      fill(
        element,
        el("p", {}, `${chosen?.name} ${lack} ${choices.length ? "" : otherwise}`),
        el("div", { class: "row" }, choices, addOwn),
      );
    },
  };
}
