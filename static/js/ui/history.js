/** The one history of the visitor's work, for every tab. shell/navigation.js ties Back to it. */

import { Field } from "./field.js";

/**
 * @typedef {{value: any, set(value: any): void}} Holder a Field, or the whole State
 * @typedef {{tab: string, values: Map<Holder, unknown>}} Step what to put back, and where it shows
 */

const MOST_STEPS = 200;
const MOST_CHARACTERS = 60_000_000;
/** Typing is one step until it pauses, or has gone on for a while. */
const PAUSE_MILLISECONDS = 1000;
const LONGEST_STEP_MILLISECONDS = 5000;

class WorkHistory {
  canUndo = new Field(false);
  canRedo = new Field(false);
  /** The page's part, which the shell fills in. */
  page = {
    tab: () => "",
    /** @type {(tab: string) => void} */
    reveal: () => {},
    /** Makes a replacement one that Back undoes. @type {(replace: () => void) => void} */
    asStep: (replace) => replace(),
    onWork: () => {},
  };
  /** @type {Step[]} */
  #past = [];
  /** @type {Step[]} */
  #future = [];
  /** The step that further edits join. @type {{step: Step, began: number, last: number} | undefined} */
  #open;
  /** @type {"edits" | "change" | "nothing"} */
  #recording = "edits";
  /** @type {WeakSet<Field<any>>} */
  #tracked = new WeakSet();

  /**
   * Make every later change of a field undoable.
   * @template Value
   * @param {Field<Value>} field
   */
  track(field) {
    if (this.#tracked.has(field)) return field;
    this.#tracked.add(field);
    let before = field.value;
    field.onChange((value) => {
      this.#record(field, before);
      before = value;
    });
    return field;
  }

  /**
   * Replace or remove work, as one step that Back also undoes.
   * @param {() => void} apply sets tracked fields
   */
  change(apply) {
    this.endStep();
    this.page.asStep(() => this.#while("change", apply));
    this.endStep();
  }

  /**
   * Set all of the page's state, as one step.
   * @template Value
   * @param {{value: Value, set(value: Value): void}} state
   * @param {Value} value
   */
  replaceAll(state, value) {
    this.endStep();
    this.#add({ tab: "", values: new Map([[state, state.value]]) });
    this.#while("nothing", () => state.set(value));
  }

  /** Make the next edit a step of its own. */
  endStep() {
    this.#open = undefined;
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /**
   * @param {Field<any>} field
   * @param {unknown} before
   */
  #record(field, before) {
    if (this.#recording === "nothing") return;
    this.page.onWork();
    const now = performance.now();
    const tab = this.page.tab();
    let open = this.#open;
    const over =
      this.#recording === "edits" &&
      open &&
      (open.step.tab !== tab ||
        now - open.last > PAUSE_MILLISECONDS ||
        now - open.began > LONGEST_STEP_MILLISECONDS);
    if (!open || over) {
      open = { step: { tab, values: new Map() }, began: now, last: now };
      this.#add(open.step);
    }
    if (!open.step.values.has(field)) open.step.values.set(field, before);
    this.#open = { ...open, last: now };
  }

  /** @param {Step} step */
  #add(step) {
    let characters = 0;
    const tooOld = this.#past.findLastIndex(({ values }) => {
      for (const value of values.values())
        if (typeof value === "string") characters += value.length;
      return characters > MOST_CHARACTERS;
    });
    this.#past = [...this.#past.slice(tooOld + 1), step].slice(-MOST_STEPS);
    this.#future = [];
    this.#report();
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   */
  #move(from, to) {
    const step = from.pop();
    if (!step) return;
    const { tab, values } = step;
    to.push({ tab, values: new Map([...values.keys()].map((holder) => [holder, holder.value])) });
    this.endStep();
    this.#while("nothing", () => {
      if (tab) this.page.reveal(tab);
      for (const [holder, value] of values) holder.set(value);
    });
    this.#report();
  }

  /**
   * @param {"change" | "nothing"} recording
   * @param {() => void} apply
   */
  #while(recording, apply) {
    const outer = this.#recording;
    this.#recording = recording;
    try {
      apply();
    } finally {
      this.#recording = outer;
    }
  }

  #report() {
    this.canUndo.set(this.#past.length > 0);
    this.canRedo.set(this.#future.length > 0);
  }
}

export const workHistory = new WorkHistory();
