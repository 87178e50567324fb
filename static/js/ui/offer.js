import { el, fill, find } from "./dom.js";

/**
 * @import { Entry } from "../engine/types.js"
 * @import { Context } from "../shell/tools.js"
 */

const MOST_OFFERED = 3;

/**
 * Says what the chosen tokenizer lacks, and offers those that have it. The first of them stands in
 * for it, so that the tab opens on a working example.
 * @param {HTMLElement} panel takes the focus from a button that is about to go
 * @param {Context} context
 * @param {object} need
 * @param {string} need.lack follows the tokenizer's name
 * @param {(entry: Entry) => unknown} need.has
 * @param {string} need.otherwise what to do in a site where none has it
 */
export function tokenizerOffer(panel, context, { lack, has, otherwise }) {
  const { engine, tokenizer } = context;
  const element = el("div", { class: "row offer", role: "status", hidden: true });
  /**
   * @param {string} label
   * @param {() => void} onclick
   */
  const action = (label, onclick) =>
    el("button", { type: "button", class: "quiet", onclick }, label);
  /** @param {Entry} entry */
  const choice = ({ id, name }) =>
    action(`Use ${name}`, () => {
      panel.tabIndex = -1;
      panel.focus({ preventScroll: true });
      tokenizer.set(id);
    });
  return {
    element,
    /**
     * @param {boolean} lacking
     * @returns {string} the id of the tokenizer that the tab is to use
     */
    show(lacking) {
      element.hidden = !lacking;
      if (!lacking) return tokenizer.value;
      const chosen = engine.entry(tokenizer.value);
      const able = engine.list().filter(has).slice(0, MOST_OFFERED);
      const standIn = able[0];
      const message = standIn
        ? ["Showing ", el("strong", {}, standIn.name), `, because ${chosen.name} ${lack}`]
        : `${chosen.name} ${lack} ${otherwise}`;
      const addOwn = action("Add your own…", () => find("#own-open").click());
      element.classList.toggle("card", !standIn);
      fill(element, el("p", {}, message), able.map(choice), addOwn);
      return (standIn ?? chosen).id;
    },
  };
}
