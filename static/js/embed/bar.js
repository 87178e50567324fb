import { messageOf } from "../engine/errors.js";
import { find } from "../ui/dom.js";
import { formatNumber, formatSize } from "../ui/format.js";

/**
 * @import { Status } from "../engine/types.js"
 * @import { Tokens } from "../ui/tokens/layout.js"
 */

/** The words under a figure: its counts, or what it is waiting for, or what went wrong. */
export class Bar {
  #root;
  #timer = 0;

  /** @param {ShadowRoot} root */
  constructor(root) {
    this.#root = root;
  }

  /**
   * @param {string} name the tokenizer's
   * @param {Tokens} [tokens]
   */
  showCounts(name, tokens) {
    this.#part("#name").textContent = name;
    this.#part("#counts").hidden = !tokens;
    const counts = { tokens: tokens?.ids.length, characters: tokens?.characters };
    for (const [noun, count] of Object.entries(counts)) {
      this.#part(`[data-stat=${noun}]`).textContent =
        count === undefined ? "" : formatNumber(count);
      this.#part(`#${noun}-noun`).textContent = count === 1 ? noun.slice(0, -1) : noun;
    }
  }

  /** @param {Status} [status] none when the wait is over */
  showWait(status) {
    this.#part("#summary").hidden = Boolean(status);
    this.#part("#busy").hidden = !status;
    this.#part(".figure").ariaBusy = String(Boolean(status));
    if (!status) return;
    const { phase, loaded = 0, total = 0 } = status;
    const bar = this.#part("progress");
    if (loaded < total) bar.setAttribute("value", String(loaded / total));
    else bar.removeAttribute("value");
    const doing = phase === "ready" ? "Tokenizing" : "Starting the tokenizer";
    this.#part("#busy-label").textContent =
      loaded < total ? `${formatSize(loaded)} of ${formatSize(total)}` : doing;
  }

  /** @param {unknown} [problem] none to clear it */
  showProblem(problem) {
    this.#part("#problem").hidden = !problem;
    this.#part("#problem span").textContent = problem ? messageOf(problem) : "";
    this.#part("#problem button").hidden = !Object(problem).retryable;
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
