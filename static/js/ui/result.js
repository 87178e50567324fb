import { OVERTAKEN } from "../engine/abort.js";
import { announceAtPause } from "./announce.js";
import { Feedback, PATIENCE_MILLISECONDS } from "./feedback.js";
import { Field } from "./field.js";

/**
 * @import { Task } from "../engine/types.js"
 * @import { Context } from "../shell/tools.js"
 */

/**
 * @template Value
 * @typedef {object} Question
 * @property {string} label shown while the answer is slow to come
 * @property {(Field<any> | Result<any>)[]} inputs all that `ask` reads. It waits for a Result among
 *   them, and has no value if that has none.
 * @property {(task: Required<Task> & {showPartial: (value: Value) => void}) =>
 *   Promise<Value | null> | Value | null} ask pass `task` on to the engine
 * @property {(value: Value) => string} [summary] for screen readers
 * @property {HTMLElement} [feedback] where progress and errors appear, if the template has a place
 * @property {number} [pause] milliseconds without a change to wait before asking
 */

/** @type {WeakMap<HTMLElement, Result<any>[]>} */
const resultsOfPanel = new WeakMap();

/**
 * The answer to some inputs, kept up as they change. What is drawn in `watch` and used in `onClick`
 * never outlives the inputs that it answers.
 * @template Value
 */
export class Result {
  /** @type {"current" | "pending" | "failed"} */
  status = "pending";
  #value = /** @type {Value | null} */ (null);
  #shown = new Field(/** @type {Value | null} */ (null));
  #changes = new EventTarget();
  #panel;
  #question;
  #expiry = 0;
  #answered = false;

  /**
   * @param {HTMLElement} panel is `aria-busy` while any of its results is pending
   * @param {{engine: Pick<Context["engine"], "status" | "retry">, watch: Context["watch"]}} context
   * @param {Question<Value>} question
   */
  constructor(panel, { engine, watch }, question) {
    this.#panel = panel;
    this.#question = question;
    this.feedback = new Feedback(engine, question.feedback);
    resultsOfPanel.set(panel, [...(resultsOfPanel.get(panel) ?? []), this]);
    panel.ariaBusy = "true";
    for (const input of question.inputs) input.onChange(() => this.#invalidate());
    watch(/** @type {Field<any>[]} */ (question.inputs), () => {
      if (this.status !== "current") this.refresh();
    });
  }

  /** The answer to the inputs as they are now, or null. */
  get value() {
    return this.#value;
  }

  /**
   * Call `draw` now and with each answer. It gets null when there is none to show: after a failure,
   * or when the inputs have changed and the new answer takes longer than a blink.
   * @param {(value: Value | null) => void} draw
   */
  watch(draw) {
    this.#shown.watch(draw);
  }

  /** @param {() => void} watcher called when `status` or `value` has changed */
  onChange(watcher) {
    this.#changes.addEventListener("change", watcher);
  }

  /**
   * Make a button act on the current answer, and disable it while there is none.
   * @param {HTMLButtonElement} button
   * @param {(value: Value) => unknown} use
   */
  onClick(button, use) {
    this.watch((value) => {
      button.disabled = value === null;
    });
    button.addEventListener("click", async () => {
      const value = await this.settled();
      if (value !== null) use(value);
    });
    return button;
  }

  /** The answer to the inputs as they are now, once it is there. Null if it failed. */
  async settled() {
    while (this.status === "pending") {
      await new Promise((next) => this.#changes.addEventListener("change", next, { once: true }));
    }
    return this.#value;
  }

  /** Ask again, though no input has changed. */
  async refresh() {
    const { label, inputs, ask, pause, summary } = this.#question;
    this.#invalidate();
    const sources = inputs.filter((input) => input instanceof Result);
    if (sources.some(({ status }) => status === "pending")) return;
    if (sources.some(({ value }) => value === null)) {
      this.feedback.clear();
      return this.#settle("current", null);
    }

    /** @type {AbortSignal | undefined} */
    let signal;
    /** @param {Required<Task>} task */
    const work = async (task) => {
      signal = task.signal;
      const showPartial = (/** @type {Value} */ value) => task.signal.aborted || this.#show(value);
      if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
      signal.throwIfAborted();
      return { value: await ask({ ...task, showPartial }) };
    };
    const answer = await this.feedback.run(label, work, () => this.refresh(), pause);
    if (signal?.reason === OVERTAKEN) return;
    const value = answer?.value ?? null;
    if (value !== null && summary && this.#answered) announceAtPause(summary(value));
    this.#answered = true;
    this.#settle(answer ? "current" : "failed", value);
  }

  #invalidate() {
    const { pause = 0 } = this.#question;
    this.feedback.abandon();
    // The last answer stays drawn for a blink, so that typing does not make it flicker.
    if (pause || !this.#expiry) {
      clearTimeout(this.#expiry);
      this.#expiry = setTimeout(() => this.#show(null), PATIENCE_MILLISECONDS + pause);
    }
    if (this.status === "pending") return;
    this.status = "pending";
    this.#value = null;
    this.#report();
  }

  /**
   * @param {"current" | "failed"} status
   * @param {Value | null} value
   */
  #settle(status, value) {
    this.status = status;
    this.#value = value;
    this.#show(value);
    this.#report();
  }

  /** @param {Value | null} value */
  #show(value) {
    clearTimeout(this.#expiry);
    this.#expiry = 0;
    this.#shown.set(value);
  }

  #report() {
    this.#changes.dispatchEvent(new Event("change"));
    const results = resultsOfPanel.get(this.#panel) ?? [];
    this.#panel.ariaBusy = String(results.some(({ status }) => status === "pending"));
  }
}
