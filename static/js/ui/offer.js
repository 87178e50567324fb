import { entryOf } from "../shell/picker.js";
import { button } from "./controls.js";
import { el, fill, find } from "./dom.js";

/**
 * @import { Entry } from "../engine/types.js"
 * @import { Context } from "../shell/tools.js"
 */

const MOST_OFFERED = 3;

/**
 * Says what the chosen tokenizer lacks, and offers those that have it. One of them stands in for the
 * site's default, which the visitor did not pick, so that the tab opens on a working example.
 * @param {HTMLElement} panel takes the focus from a button that is about to go
 * @param {Context} context
 * @param {object} need
 * @param {string} need.lack follows the tokenizer's name
 * @param {(entry: Entry) => unknown} need.has
 * @param {string} need.otherwise what to do in a site where none has it
 */
export function tokenizerOffer(panel, context, { lack, has, otherwise }) {
  const { engine, manifest, tokenizer } = context;
  const element = el("div", { class: "card row offer", role: "status", hidden: true });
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
    /**
     * @param {boolean} lacking
     * @returns {string} the id of the tokenizer that the tab is to use
     */
    show(lacking) {
      element.hidden = !lacking;
      if (!lacking) return tokenizer.value;
      const chosen = entryOf(engine, tokenizer.value);
      const able = engine.list().filter(has).slice(0, MOST_OFFERED);
      const standIn = chosen.id === manifest.default ? able[0] : undefined;
      const instead = standIn && el("strong", {}, `This tab shows ${standIn.name} instead.`);
      const addOwn = button("Add your own…", () => find("#own-open").click());
      fill(
        element,
        el("p", {}, `${chosen.name} ${lack} `, able.length ? instead : otherwise),
        el("div", { class: "row" }, able.map(choice), addOwn),
      );
      return (standIn ?? chosen).id;
    },
  };
}
