import { el, fill, find } from "../ui/dom.js";
import { formatNumber } from "../ui/format.js";

/**
 * @import { Tokens } from "../ui/tokens/layout.js"
 * @import { Settings } from "./settings.js"
 */

// More than this makes too long a link.
const LONGEST_LINKED_TEXT = 20_000;

/** The line under a figure: its counts, its licence notices, and its link to the playground. */
export class Bar {
  #root;
  #base;
  #timer = 0;

  /**
   * @param {ShadowRoot} root
   * @param {URL} base the site's
   */
  constructor(root, base) {
    this.#root = root;
    this.#base = base;
  }

  /**
   * @param {Settings} settings
   * @param {Tokens} [tokens] of the first tokenizer
   */
  showCounts({ tokenizers, note }, tokens) {
    // In a comparison, each lane has its own.
    this.#part("#name").hidden = this.#part("#token-count").hidden = tokenizers.length > 1;
    this.#part("#name").textContent = tokenizers[0].name;
    this.#part("#counts").hidden = !tokens;
    const counts = { tokens: tokens?.ids.length, characters: tokens?.characters };
    for (const [noun, count] of Object.entries(counts)) {
      this.#part(`[data-stat=${noun}]`).textContent =
        count === undefined ? "" : formatNumber(count);
      this.#part(`#${noun}-noun`).textContent = count === 1 ? noun.slice(0, -1) : noun;
    }
    const notices = new Set([...tokenizers.flatMap((each) => each.notices ?? []), note]);
    fill(this.#part("#notices"), ...[...notices].map((line) => line && el("span", {}, line)));
  }

  /** @param {Settings} settings with the text, view and word that are shown now */
  showLink({ tool, tokenizers, text, view, at, options }) {
    const link = find("#open", HTMLAnchorElement, this.#root);
    link.hidden = text.length > LONGEST_LINKED_TEXT;
    if (link.hidden) return;
    const ids = tokenizers.map(({ id }) => id);
    const ofTool = {
      tokenize: { view },
      compare: { tool, "compare.with": ids.join(), "compare.view": view },
      explain: { tool, "explain.at": String(at) },
    }[tool];
    const values = new URLSearchParams(Object.entries({ tokenizer: ids[0], text, ...ofTool }));
    if (!options.addSpecialTokens) values.set("addSpecialTokens", "0");
    if (options.specialTokens) values.set("specialTokens", String(options.specialTokens));
    link.href = new URL(`index.html#${values}`, this.#base).href;
  }

  /**
   * Tell a screen reader something. A later message replaces one that is still waiting.
   * @param {string} message
   * @param {number} [delay] in milliseconds
   */
  announce(message, delay = 0) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#part("#announcer").textContent = message;
    }, delay);
  }

  /** @param {string} selector */
  #part(selector) {
    return find(selector, HTMLElement, this.#root);
  }
}
