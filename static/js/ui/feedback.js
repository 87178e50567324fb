import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { messageOf } from "./format.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Child } from "./dom.js"
 */

// Work that ends sooner than this shows no progress bar, which would only flicker.
const PATIENCE_MILLISECONDS = 200;

/** A place for progress, a note or an error. It takes no room while it is empty. */
export class Feedback {
  #timer = 0;
  #runs = 0;
  #engine;

  /**
   * @param {Engine} engine
   * @param {HTMLElement} [element]
   */
  constructor(engine, element = el("div")) {
    this.#engine = engine;
    this.element = element;
    element.classList.add("feedback");
  }

  clear() {
    this.#show();
  }

  /**
   * @param {string} label
   * @param {number} [fraction] from 0 to 1, where it is known
   */
  progress(label, fraction) {
    const bar = el("progress", { "aria-label": label, value: fraction });
    this.#show(el("p", { class: "busy" }, bar, label));
  }

  /** @param {...Child} message */
  note(...message) {
    this.#show(el("p", { class: "notice", role: "status" }, message));
  }

  /**
   * @param {unknown} error
   * @param {() => unknown} [retry]
   */
  error(error, retry) {
    const message = el("span", {}, messageOf(error));
    const again = retry && button("Try again", retry);
    this.#show(el("p", { class: "notice error", role: "alert" }, message, again));
  }

  /**
   * Do some work, with progress if it is slow and its message if it fails.
   * @template Result
   * @param {string} label
   * @param {() => Promise<Result>} work
   * @param {() => unknown} [again] what "Try again" does, after a fault that may pass
   * @returns {Promise<Result | null>} null if it failed, or if a later run has begun
   */
  async run(label, work, again) {
    const run = ++this.#runs;
    this.#timer ||= setTimeout(() => this.progress(label), PATIENCE_MILLISECONDS);
    try {
      const result = await work();
      if (run !== this.#runs) return null;
      this.clear();
      return result;
    } catch (error) {
      if (run === this.#runs) this.#fail(error, again);
      return null;
    }
  }

  /**
   * @param {any} error
   * @param {() => unknown} [again]
   */
  #fail(error, again) {
    if (!error?.retryable) return this.error(error);
    // The tokenizer bar already shows this one, with its own button.
    if (this.#engine.status.message === error.message && this.#engine.status.phase === "failed") {
      return this.clear();
    }
    const retry = async () => {
      this.clear();
      await this.#engine.retry();
      again?.();
    };
    this.error(error, again && retry);
  }

  /** @param {HTMLElement} [content] */
  #show(content) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (content || this.element.firstChild) fill(this.element, content);
  }
}
