import { tokenAt } from "../tools/explain/token-at.js";
import { wordView } from "../tools/explain/word.js";
import { Field } from "../ui/field.js";

/**
 * @import { Span, Trace } from "../tools/explain/types.js"
 * @import { Tokens } from "../ui/tokens/layout.js"
 * @import { Look } from "../ui/tokens/token-view.js"
 */

/** How the model made one word of a figure: the Explain tab's merge tree, matches or best path. */
export class Tree {
  #element;
  #step = new Field(-1);
  #view = wordView(this.#step);
  /** The word's place in the text. @type {Span | undefined} */
  #word;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    element.append(this.#view.element);
  }

  /**
   * @param {Trace | null} trace
   * @param {number} at a character of the word, or -1 for any word that is worth explaining
   */
  show(trace, at) {
    const index = trace ? tokenAt(trace, at, -1) : -1;
    const word = trace?.words[trace.tokens[index]?.word];
    this.#word = word && { start: trace.start + word.start, end: trace.start + word.end };
    this.#element.hidden = !word;
    this.#step.set(-1);
    this.#view.show(trace, index);
  }

  /**
   * Marks the word's tokens.
   * @param {Tokens} tokens
   * @returns {Look["classify"]}
   */
  marker({ starts, ends }) {
    const word = this.#word;
    if (!word) return undefined;
    return ({ first }) => (ends[first] > word.start && starts[first] < word.end ? "explained" : "");
  }
}
