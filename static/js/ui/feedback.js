import { abortable, OVERTAKEN } from "../engine/abort.js";
import { withControlNames } from "./control-names.js";
import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { messageOf } from "./format.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Task } from "../engine/types.js"
 * @import { Child } from "./dom.js"
 */

/** Work that ends sooner than this shows no progress bar, which would only flicker. */
export const PATIENCE_MILLISECONDS = 200;
const CANCELLED = "cancelled";

/** A place for progress, a note or an error. It takes no room while it is empty. */
export class Feedback {
  #timer = 0;
  #work = new AbortController();
  #engine;
  // Kept and updated in place: a Cancel button that is drawn again would miss the click.
  #bar = el("progress");
  #label = el("span");
  #cancel = button("Cancel", () => this.#work.abort(CANCELLED));
  #busy = el("p", { class: "busy" }, this.#bar, this.#label, this.#cancel);

  /**
   * @param {Pick<Engine, "status" | "retry">} engine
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
    this.#label.textContent = label;
    this.#bar.ariaLabel = label;
    if (fraction === undefined) this.#bar.removeAttribute("value");
    else this.#bar.value = fraction;
    if (this.#busy.parentNode) return;
    this.#cancel.hidden = true;
    this.#show(this.#busy);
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
    const message = el("span", {}, withControlNames(messageOf(error)));
    const again = retry && button("Try again", retry);
    this.#show(el("p", { class: "notice error", role: "alert" }, message, again));
  }

  /**
   * Do some work in place of any that is under way, with progress if it is slow and its message if
   * it fails. Work that reports its progress can be cancelled.
   * @template Value
   * @param {string} label
   * @param {(task: Required<Task>) => Promise<Value>} work
   * @param {() => unknown} [again] offered after a cancel, or a fault that may pass
   * @param {number} [delay] further milliseconds before progress shows
   * @returns {Promise<Value | null>} null if it failed, was cancelled or was overtaken
   */
  async run(label, work, again, delay = 0) {
    this.abandon();
    this.#work = new AbortController();
    const { signal } = this.#work;
    if (delay) this.#stopTimer();
    this.#timer ||= setTimeout(() => this.progress(label), PATIENCE_MILLISECONDS + delay);
    /** @type {Required<Task>["onProgress"]} */
    const onProgress = (fraction, detail) => {
      if (signal.aborted || !this.#busy.parentNode) return;
      this.progress(detail ? `${label}: ${detail}` : label, fraction);
      this.#cancel.hidden = false;
    };
    try {
      const value = await abortable(work({ signal, onProgress }), signal);
      signal.throwIfAborted();
      this.clear();
      return value;
    } catch (error) {
      if (!signal.aborted) this.#fail(error, again);
      else if (signal.reason === CANCELLED) {
        this.note(el("span", {}, "Cancelled."), again && button("Start again", again));
      }
      return null;
    }
  }

  /** Abort the work that is under way, for other work that is about to follow. */
  abandon() {
    this.#work.abort(OVERTAKEN);
  }

  /** Abort the work that is under way, and show nothing. */
  reset() {
    this.abandon();
    this.clear();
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
    this.#stopTimer();
    if (content || this.element.firstChild) fill(this.element, content);
  }

  #stopTimer() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}
